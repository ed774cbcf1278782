; A callee that goes another way for one caller gets a copy with that caller's weights.
; RUN: %opt -edgewise=profile=differs.ewtext -passes=edgewise-context in.ll | FileCheck %s
; RUN: %opt -edgewise=profile=differs.ewtext -passes=edgewise-annotation in.ll | FileCheck %s --check-prefix=NONE
; RUN: sed 's/counts 100 900/counts 820 180/' differs.ewtext > alike.ewtext
; RUN: %opt -edgewise=profile=alike.ewtext -passes=edgewise-context in.ll | FileCheck %s --check-prefix=NONE

; A definition that the linker may replace is not copied.
; RUN: sed 's/define void @pick/define weak void @pick/' in.ll > weak.ll
; RUN: %opt -edgewise=profile=differs.ewtext -passes=edgewise-context weak.ll | FileCheck %s --check-prefix=NONE

; CHECK-LABEL: define void @pick(
; CHECK-NEXT: br {{.*}} !prof ![[REST:[0-9]+]]
; CHECK-LABEL: @mostly(
; CHECK-NEXT: call void @pick(
; CHECK-LABEL: @seldom(
; CHECK-NEXT: call void @pick.context(
; CHECK-LABEL: define internal void @pick.context(
; CHECK-NEXT: br {{.*}} !prof ![[OWN:[0-9]+]]
; CHECK-DAG: ![[REST]] = !{!"branch_weights", i32 16400, i32 2600}
; CHECK-DAG: ![[OWN]] = !{!"branch_weights", i32 100, i32 900}

; NONE-NOT: .context

;--- differs.ewtext
edgewise-profile 2
function pick
  block
    edge 1 count 16500
    edge 2 count 3500
  block
    edge 2
  block
  context from seldom counts 100 900
function mostly
  block count 19000 calls pick
function seldom
  block count 1000 calls pick
function sets_the_hot_threshold
  block count 500
end
;--- in.ll
define void @pick(i1 %c) {
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  ret void
}

define void @mostly(i1 %c) {
  call void @pick(i1 %c)
  ret void
}

define void @seldom(i1 %c) {
  call void @pick(i1 %c)
  ret void
}
