; A hot loop that seldom goes round runs its first trip in a copy. Only the loop keeps the hints.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-peeling in.ll | FileCheck %s
; CHECK: %i = phi i32 {{.*}}[ 1, %
; CHECK: store volatile i32 7
; CHECK: br label %head, !llvm.loop
; CHECK: store volatile i32 7
; CHECK-NEXT: br label %head{{$}}

; Not with the step off, nor if the loop goes round often, nor if it holds what must not be copied.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-rotation in.ll | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/count 500/count 50000/' p.ewtext > long.ewtext
; RUN: %opt -edgewise=profile=long.ewtext -passes=edgewise-annotation,edgewise-peeling in.ll | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/^rest:/& call void asm sideeffect "once:", ""()/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-peeling | FileCheck %s --check-prefix=KEPT
; KEPT: load volatile
; KEPT-NOT: load volatile
; KEPT: function_entry_count

;--- p.ewtext
edgewise-profile 2
function f
  block
    edge 1
  block
    edge 5 count 10
    edge 2
  block
    edge 4 count 990
    edge 3 count 500
  block
    edge 1
  block
  block
end
;--- in.ll
define i32 @f(ptr %p, i32 %end) {
entry:
  br label %head
head:
  %i = phi i32 [ 0, %entry ], [ %next, %rest ]
  %past = icmp eq i32 %i, %end
  br i1 %past, label %missing, label %look
look:
  %item = load volatile i32, ptr %p
  %match = icmp eq i32 %item, %i
  br i1 %match, label %found, label %rest
rest:
  store volatile i32 7, ptr %p
  %next = add i32 %i, 1
  br label %head, !llvm.loop !0
found:
  ret i32 %i
missing:
  store volatile i32 0, ptr %p
  ret i32 -1
}

!0 = distinct !{!0, !1}
!1 = !{!"llvm.loop.unroll.count", i32 4}
