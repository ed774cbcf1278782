; A hot loop that is usually left in its middle gets that exit at its bottom, with its hints.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-rotation in.ll | FileCheck %s
; CHECK: look:
; CHECK: br i1 %match, label %{{.*}}, label %rest, {{.*}}!llvm.loop ![[LOOP:[0-9]+]]
; CHECK: rest:
; CHECK: store volatile i32 7
; CHECK: br i1 %past, label %missing, label %look, !prof !{{[0-9]+$}}
; CHECK: load volatile
; CHECK-NEXT: icmp eq i32 %{{.*}}, 0
; CHECK-NEXT: br i1 %{{.*}}, label %{{.*}}, label %rest, !prof !{{[0-9]+$}}
; CHECK: ![[LOOP]] = distinct !{![[LOOP]], ![[HINT:[0-9]+]]}
; CHECK: ![[HINT]] = !{!"llvm.loop.unroll.count", i32 4}

; Not with the step off, nor if the loop seldom goes round, nor if no exit is the usual one.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-peeling in.ll | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/count 50000/count 500/' p.ewtext > short.ewtext
; RUN: %opt -edgewise=profile=short.ewtext -passes=edgewise-annotation,edgewise-rotation in.ll | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/count 10$/count 990/' p.ewtext > even.ewtext
; RUN: %opt -edgewise=profile=even.ewtext -passes=edgewise-annotation,edgewise-rotation in.ll | FileCheck %s --check-prefix=KEPT

; Nor if an instruction before the exit must not be copied, nor without optimization.
; RUN: sed 's/^look:/& call void asm sideeffect "once:", ""()/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-rotation | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/%end) {/%end) noinline optnone {/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-rotation | FileCheck %s --check-prefix=KEPT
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
    edge 3 count 50000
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
