; Counts become branch weights, entry counts and attributes.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation in.ll | FileCheck %s

; CHECK: inlinehint
; CHECK-NEXT: @hot({{.*}} !prof ![[HOT:[0-9]+]]
; CHECK-NOT: llvm.expect
; CHECK: br i1 %c, {{.*}} !prof ![[WEIGHTS:[0-9]+]]

; CHECK: cold
; CHECK-NEXT: @never({{.*}} !prof ![[NEVER:[0-9]+]]
; CHECK-NEXT: br i1 %c, label %then, label %done{{$}}

; A function that the profile does not know is not cold.
; CHECK-NOT: cold
; CHECK: define void @unknown() {

; A computed goto that lists a label twice gets one weight for it.
; CHECK: indirectbr ptr %to, [label %a, label %b], !prof ![[LABELS:[0-9]+]]
; CHECK: phi i32 [ 1, %0 ]{{$}}

; CHECK-DAG: ![[LABELS]] = !{!"branch_weights", i32 70, i32 30}
; CHECK-DAG: ![[HOT]] = !{!"function_entry_count", i64 1000}
; CHECK-DAG: ![[WEIGHTS]] = !{!"branch_weights", i32 100, i32 900}
; CHECK-DAG: ![[NEVER]] = !{!"function_entry_count", i64 0}

;--- p.ewtext
edgewise-profile 2
function hot
  block
    edge 1 count 100
    edge 2 count 900
  block
    edge 2
  block
function never
  block
    edge 1 count 0
    edge 2 count 0
  block
    edge 2
  block
function labels
  block
    edge 1 count 70
    edge 2 count 30
  block
  block
end
;--- in.ll
define void @hot(i1 %c) {
  %wrong = call i1 @llvm.expect.i1(i1 %c, i1 true)
  br i1 %wrong, label %then, label %done
then:
  br label %done
done:
  ret void
}

define void @never(i1 %c) {
  br i1 %c, label %then, label %done
then:
  br label %done
done:
  ret void
}

define void @unknown() {
  ret void
}

define i32 @labels(ptr %to) {
  indirectbr ptr %to, [label %a, label %a, label %b]
a:
  %n = phi i32 [ 1, %0 ], [ 1, %0 ]
  ret i32 %n
b:
  ret i32 2
}
