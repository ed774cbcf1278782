; A build for sampling has a probe in every source block. In the end each optimized block has one.
; RUN: %opt -passes=edgewise-sample-probes %s -o marked.ll
; RUN: FileCheck %s --check-prefix=SOURCE < marked.ll
; RUN: %opt -passes='function(simplifycfg),edgewise-sample-blocks' marked.ll | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; SOURCE-COUNT-3: call void @llvm.pseudoprobe(i64 0,
; SOURCE-NOT: call void @llvm.pseudoprobe

; CHECK: .edgewise_landmarks
; CHECK-LABEL: @straight(
; CHECK: call void @llvm.pseudoprobe(i64 {{-?[1-9][0-9]+}}, i64 1,
; CHECK-NOT: call void @llvm.pseudoprobe
define void @straight(ptr %p) {
  store volatile i32 1, ptr %p
  br label %second
second:
  store volatile i32 2, ptr %p
  br label %third
third:
  ret void
}

define void @exempt() noprofile {
  ret void
}
