; An interpreter's dispatch (block 1) is copied into a hot case (3). The hottest case (2) keeps the
; original, and the rare one (4) gets no copy.
; RUN: %plan -disable-block-placement -disable-tail-duplicate -disable-early-taildup -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-cloning in.ll 2>&1 | FileCheck %s
; CHECK: f f
; CHECK-NEXT: p 3 1
; CHECK-NEXT: c {{.*}}3 1.1

; Not with the step off, nor if the dispatch is long.
; RUN: %plan -disable-block-placement -disable-tail-duplicate -disable-early-taildup -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-placement in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/^next:/& call void asm sideeffect ".fill 999, 1, 0x90", ""()/' in.ll | %plan -disable-block-placement -disable-tail-duplicate -disable-early-taildup -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-cloning 2>&1 | FileCheck %s --check-prefix=KEPT
; KEPT: *** Block order ***
; KEPT-NOT: {{^p }}

;--- p.ewtext
edgewise-profile 2
function f
  block
    edge 1
  block
    edge 2 count 500000
    edge 3 count 400000
    edge 4 count 1
    edge 5 count 10
  block calls add
    edge 1
  block calls subtract
    edge 1
  block calls rare
    edge 1
  block
function sets_the_hot_threshold
  block count 20000
end
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

declare void @add()
declare void @subtract()
declare void @rare()

define void @f(ptr %code) {
  br label %next
next:
  %case = load volatile ptr, ptr %code
  indirectbr ptr %case, [label %add, label %subtract, label %rare, label %done]
add:
  call void @add()
  br label %next
subtract:
  call void @subtract()
  br label %next
rare:
  call void @rare()
  br label %next
done:
  ret void
}

@cases = constant [4 x ptr] [ptr blockaddress(@f, %add), ptr blockaddress(@f, %subtract), ptr blockaddress(@f, %rare), ptr blockaddress(@f, %done)]
