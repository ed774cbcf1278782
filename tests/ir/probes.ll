; A training build gets as few probes as determine all counts, and only once.
; RUN: %opt -edgewise=mode=train -passes=edgewise-probes,edgewise-probes %s | FileCheck %s

target triple = "x86_64-unknown-linux-gnu"

; Two probes serve the four edges of a diamond.
; CHECK-LABEL: @diamond(
; CHECK: call void @__edgewise_probe(i32 0)
; CHECK: call void @__edgewise_probe(i32 1)
; CHECK-NOT: call void @__edgewise_probe
define i32 @diamond(i1 %c) {
  br i1 %c, label %left, label %right
left:
  br label %join
right:
  br label %join
join:
  %n = phi i32 [ 1, %left ], [ 2, %right ]
  ret i32 %n
}

; Ids go on through the module. A function that promised to touch no memory now counts.
; CHECK: memory(inaccessiblemem: readwrite)
; CHECK-LABEL: @pure(
; CHECK-NEXT: call void @__edgewise_probe(i32 2)
define i32 @pure(i32 %n) memory(none) {
  ret i32 %n
}

; CHECK-LABEL: @exempt(
; CHECK-NEXT: ret void
define void @exempt() noprofile {
  ret void
}

; CHECK-LABEL: @naked(
; CHECK-NEXT: unreachable
define void @naked() naked {
  unreachable
}
