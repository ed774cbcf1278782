; With a sampled profile, indirect calls get likely targets, and a callee as many entries as calls.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-values in.ll | FileCheck %s
; RUN: sed 's/ sampling//' p.ewtext > counted.ewtext
; RUN: %opt -edgewise=profile=counted.ewtext -passes=edgewise-values in.ll | FileCheck %s --check-prefix=COUNTED

; CHECK-LABEL: define void @by_member(
; CHECK-NOT: @open
; CHECK: icmp eq ptr %f, @read
; CHECK-NOT: @open
; CHECK-LABEL: define void @by_type(
; CHECK: icmp eq ptr %f, @compare
; CHECK-LABEL: define void @mostly_elsewhere(
; CHECK-NOT: icmp
; CHECK: define void @callee() {{.*}}!prof ![[RAISED:[0-9]+]]
; CHECK: ![[RAISED]] = !{!"function_entry_count", i64 100000}

; COUNTED-NOT: icmp
; COUNTED: !{!"function_entry_count", i64 60000}

;--- p.ewtext
edgewise-profile 2
function by_member sampling
  block count 100000
function by_type sampling
  block count 100000 calls callee
function mostly_elsewhere sampling
  block count 100000
function open sampling
  block count 900000
function read sampling
  block count 90000
function compare sampling
  block count 90000
function seldom sampling
  block count 5000
function callee sampling
  block count 60000
end
;--- in.ll
%methods = type { ptr, ptr }
@file = global %methods { ptr @open, ptr @read }
@others = global [2 x ptr] [ptr @compare, ptr @seldom]

define void @by_member(ptr %object) {
  %member = getelementptr %methods, ptr %object, i32 0, i32 1
  %f = load ptr, ptr %member
  call void %f()
  ret void
}

define void @by_type(ptr %f) {
  call void %f(i32 1)
  call void @callee()
  ret void
}

define void @mostly_elsewhere(ptr %f) {
  call void %f(i64 1)
  ret void
}

define void @open() {
  ret void
}

define void @read() {
  ret void
}

define void @compare(i32 %n) {
  ret void
}

define void @seldom(i64 %n) {
  ret void
}

define void @callee() {
  ret void
}
