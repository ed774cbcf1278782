; A function that a list leaves out gets no probe, and nothing that has one may be inlined into it.
; RUN: %opt -edgewise=mode=train -edgewise=lists=list -passes=edgewise-probes in.ll | FileCheck %s
; RUN: %opt -edgewise=mode=train -edgewise=lists=list -edgewise=list-section=clang -passes=edgewise-probes in.ll | FileCheck %s --check-prefix=OTHER

; CHECK: define void @secret() #[[SECRET:[0-9]+]]
; CHECK-NEXT: ret void
; CHECK: define void @plain()
; CHECK-NEXT: call void @__edgewise_probe
; CHECK: attributes #[[SECRET]] = { noprofile }

; OTHER: define void @secret()
; OTHER-NEXT: call void @__edgewise_probe

;--- list
[llvm]
function:sec*=forbid
;--- in.ll
define void @secret() {
  ret void
}

define void @plain() {
  ret void
}
