; Two renames that are found by their place in a caller lead to a third. One alone does not.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-recovery in.ll | FileCheck %s

; CHECK: define void @new_tiny() {{.*}}!prof ![[ENTRIES:[0-9]+]]
; CHECK: define void @two_tiny() {
; CHECK: ![[ENTRIES]] = !{!"function_entry_count", i64 77}

;--- p.ewtext
edgewise-profile 2
function caller
  block count 100 body 1 calls old_a old_b one_c
function old_a
  block count 100 body 2 calls a
function old_b
  block count 100 body 2 calls b
function one_c
  block count 100 body 2 calls c
function old_tiny
  block count 77
function one_tiny
  block count 88
end
;--- in.ll
declare void @a()
declare void @b()
declare void @c()

define void @caller() {
  call void @new_a()
  call void @new_b()
  call void @two_c()
  ret void
}

define void @new_a() {
  call void @a()
  ret void
}

define void @new_b() {
  call void @b()
  ret void
}

define void @two_c() {
  call void @c()
  ret void
}

define void @new_tiny() {
  ret void
}

define void @two_tiny() {
  ret void
}
