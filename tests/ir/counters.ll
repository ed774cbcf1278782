; Probes become counters after inlining, so an inlined probe that runs with another costs nothing.
; RUN: %opt -edgewise=mode=train -passes=edgewise-probes,always-inline,globaldce %s -o inlined.ll
; RUN: FileCheck %s --check-prefix=PROBES < inlined.ll
; RUN: %opt -edgewise=mode=train -passes=edgewise-counters inlined.ll | FileCheck %s

; Without probes there is nothing to do, and the module gets no record for the runtime.
; RUN: %opt -edgewise=mode=train -passes=edgewise-counters %s | FileCheck %s --check-prefix=NONE
; NONE-NOT: edgewise

target triple = "x86_64-unknown-linux-gnu"

define internal i32 @twice(i32 %n) alwaysinline {
  %sum = add i32 %n, %n
  ret i32 %sum
}

; PROBES-COUNT-3: call void @__edgewise_probe
; CHECK-LABEL: @caller(
; CHECK: call void @__edgewise_increment(
; CHECK-NOT: call void @__edgewise
; CHECK: ret i32
; CHECK-NOT: @__edgewise_probe
define i32 @caller(i32 %n) {
  %a = call i32 @twice(i32 %n)
  %b = call i32 @twice(i32 %a)
  ret i32 %b
}
