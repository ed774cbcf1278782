; A loop with its test at the top gets it at the bottom, which saves a jump on each trip.
; RUN: %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-loop-bottoms in.ll 2>&1 | FileCheck %s
; CHECK: f f
; CHECK-NEXT: c 0 2 1 3{{$}}

; Not with the step off, nor if the jump into the loop would cost more than it saves.
; RUN: %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-splitting in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/count 100000/count 10/' p.ewtext > short.ewtext
; RUN: %plan -disable-block-placement -edgewise=profile=short.ewtext -passes=edgewise-annotation,edgewise-loop-bottoms in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; KEPT: *** Block order ***
; KEPT-NEXT: *** IR Dump After edgewise-layout ***

;--- p.ewtext
edgewise-profile 2
function f
  block
    edge 1
  block calls more
    edge 2 count 100000
    edge 3 count 1000
  block calls work
    edge 1
  block
end
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

declare i1 @more()
declare void @work()

define void @f() {
  br label %head
head:
  %more = call i1 @more()
  br i1 %more, label %body, label %done
body:
  call void @work()
  br label %head
done:
  ret void
}
