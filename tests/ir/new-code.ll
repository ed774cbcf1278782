; Code that the profile does not know gets guessed counts, if edited code leads to it.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-recovery in.ll | FileCheck %s

; CHECK: define void @new({{.*}} !prof ![[ENTRIES:[0-9]+]]
; CHECK: br i1 %unlikely, label %odd, label %next, !prof ![[EXPECTED:[0-9]+]]
; CHECK: br i1 %d, label %seldom, label %done, !prof ![[LIMITED:[0-9]+]]
; CHECK: define void @newer() {{.*}}!prof ![[ENTRIES]]
; CHECK: define void @new_and_uncalled() {
; CHECK: define void @left_out_of_training() {
; CHECK-DAG: ![[ENTRIES]] = !{!"function_entry_count", i64 10000}
; CHECK-DAG: ![[EXPECTED]] = !{!"branch_weights", i32 5, i32 9995}
; CHECK-DAG: ![[LIMITED]] = !{!"branch_weights", i32 30, i32 9970}

;--- p.ewtext
edgewise-profile 2
function edited
  block count 10000 body 1
function unchanged
  block count 10000 body 1 calls left_out_of_training
function seldom_called
  block count 30
end
;--- in.ll
declare void @seldom_called()
declare i64 @llvm.expect.i64(i64, i64)

define void @edited(i64 %n, i1 %d) {
  call void @new(i64 %n, i1 %d)
  ret void
}

define void @new(i64 %n, i1 %d) {
  %hint = call i64 @llvm.expect.i64(i64 %n, i64 0)
  %unlikely = icmp ne i64 %hint, 0
  br i1 %unlikely, label %odd, label %next
odd:
  br label %next
next:
  br i1 %d, label %seldom, label %done
seldom:
  call void @seldom_called()
  br label %done
done:
  call void @newer()
  ret void
}

define void @newer() {
  ret void
}

define void @new_and_uncalled() {
  ret void
}

define void @unchanged() {
  call void @left_out_of_training()
  ret void
}

define void @left_out_of_training() {
  ret void
}
