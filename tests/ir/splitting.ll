; A block that never ran is left out of the order, and so goes to the function's cold part.
; RUN: %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-splitting in.ll 2>&1 | FileCheck %s
; CHECK: f f
; CHECK-NEXT: c 0 2 3{{$}}

; Not with the step off, nor if the block did run, nor in a function with a section of its own.
; RUN: %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-loop-bottoms in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/count 0/count 1000/' p.ewtext > ran.ewtext
; RUN: %plan -disable-block-placement -edgewise=profile=ran.ewtext -passes=edgewise-annotation,edgewise-splitting in.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/%c) {/%c) section "own" {/' in.ll | %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-splitting 2>&1 | FileCheck %s --check-prefix=KEPT

; Nor if the function computes with its labels, or has an `asm goto`.
; RUN: echo '@d = constant i64 sub (i64 ptrtoint (ptr blockaddress(@f, %first) to i64), i64 ptrtoint (ptr blockaddress(@f, %last) to i64))' | cat in.ll - | %plan -disable-block-placement -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-splitting 2>&1 | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/br i1 %c, label %first, label \(.*\)/callbr void asm "jrcxz ${0:l}", "!i"() to label \1 [label %first]/' in.ll > goto.ll
; RUN: sed 's/edge 1 count 0/edge 2 count 100000/; t; s/edge 2 count 100000/edge 1 count 0/' p.ewtext > goto.ewtext
; RUN: %plan -disable-block-placement -edgewise=profile=goto.ewtext -passes=edgewise-annotation,edgewise-splitting goto.ll 2>&1 | FileCheck %s --check-prefix=KEPT
; KEPT-NOT: {{^c }}
; KEPT: *** IR Dump After edgewise-layout ***

;--- p.ewtext
edgewise-profile 2
function f
  block
    edge 1 count 0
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
  call void asm sideeffect ".fill 64, 1, 0x90", ""()
  br label %last
second:
  call void @second()
  br label %last
last:
  call void @last()
  ret void
}
