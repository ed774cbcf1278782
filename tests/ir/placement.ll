; The usual way falls through. LLVM's own placement is off, so its blocks are in the IR's order.
; RUN: %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-placement in.ll 2>&1 | FileCheck %s
; CHECK: f f
; CHECK-NEXT: c 0 2 3 1{{$}}

; No order is asked for with the step off, nor where the back end's own is as good.
; RUN: %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-loop-bottoms in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: %plan -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-placement in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; KEPT: *** Block order ***
; KEPT-NEXT: *** IR Dump After edgewise-layout ***

; A function with one short branch is not worth a trial of the back end.
; RUN: %plan -disable-block-placement -edgewise=profile=short.ewtext -passes=edgewise-annotation,edgewise-placement short.ll 2>&1 | FileCheck %s --check-prefix=SHORT
; SHORT-NOT: Block order
; SHORT: function_entry_count

;--- short.ewtext
edgewise-profile 2
function f
  block
    edge 1 count 1000
    edge 2 count 100000
  block calls first
    edge 2
  block calls last
end
;--- short.ll
target triple = "x86_64-unknown-linux-gnu"

declare void @first()
declare void @last()

define void @f(i1 %c) {
  br i1 %c, label %first, label %last
first:
  call void @first()
  br label %last
last:
  call void @last()
  ret void
}
;--- p.ewtext
edgewise-profile 2
function f
  block
    edge 1 count 1000
    edge 2 count 100000
  block calls first
    edge 3
  block calls second
    edge 3
  block calls last
end
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

declare void @first()
declare void @second()
declare void @last()

define void @f(i1 %c) {
  br i1 %c, label %first, label %second
first:
  call void @first()
  br label %last
second:
  call void @second()
  br label %last
last:
  call void @last()
  ret void
}
