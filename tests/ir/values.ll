; A hot indirect call with a usual target becomes direct, and a copy of a usual size gets its own code.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-values in.ll | FileCheck %s
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-promote-calls,edgewise-specialize-sizes in.ll | FileCheck %s --check-prefix=OFF

; CHECK-LABEL: @usual_target(
; CHECK: icmp eq ptr %f, @target
; CHECK: call void @target()
; CHECK: call void %f()

; CHECK-LABEL: @foreign_target(
; CHECK-NEXT: call void %f(){{$}}

; CHECK-LABEL: @usual_size(
; CHECK: call void @llvm.memcpy{{.*}}, i64 8, i1 false)

; CHECK-LABEL: @any_size(
; CHECK-NEXT: call void @llvm.memcpy{{.*}}, i64 %n, i1 false)
; CHECK-NEXT: ret void

; OFF-NOT: {{icmp|switch}}

;--- p.ewtext
edgewise-profile 2
function usual_target
  block count 100000
  site call 0
    value target 100
function foreign_target
  block count 100000
  site call 0
    value elsewhere 100
function usual_size
  block count 100000
  site size 0
    value 8 90
    value 3 10
function any_size
  block count 100000
  site size 0
    value 1 25
    value 2 25
    value 3 25
    value 4 25
end
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

define void @target() {
  ret void
}

define void @usual_target(ptr %f) {
  call void %f()
  ret void
}

define void @foreign_target(ptr %f) {
  call void %f()
  ret void
}

define void @usual_size(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}

define void @any_size(ptr %to, ptr %from, i64 %n) {
  call void @llvm.memcpy.p0.p0.i64(ptr %to, ptr %from, i64 %n, i1 false)
  ret void
}
