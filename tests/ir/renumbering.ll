; A new lambda has taken the number of the hot one. The hot one keeps its counts, and so does the
; template that calls it. A lambda of another function has the same number and stays as it is.
; RUN: edgewise-cc -w -fprofile-generate=raw old.ll && ./a.out
; RUN: %opt -edgewise=profile=raw -passes=edgewise-recovery new.ll | FileCheck %s

; CHECK: define internal void @"_ZZ4mainENK3$_0clEv"() {
; CHECK: define internal void @"_ZZ4mainENK3$_1clEv"() {{.*}}!prof ![[THRICE:[0-9]+]]
; CHECK: define internal void @"_Z4callIZ4mainE3$_0Evv"() {
; CHECK: define internal void @"_Z4callIZ4mainE3$_1Evv"() {{.*}}!prof ![[THRICE]]
; CHECK: define internal void @"_ZZ5othervENK3$_0clEv"() {{.*}}!prof ![[TWICE:[0-9]+]]
; CHECK-DAG: ![[THRICE]] = !{!"function_entry_count", i64 3}
; CHECK-DAG: ![[TWICE]] = !{!"function_entry_count", i64 2}

;--- old.ll
source_filename = "a.cpp"
@sink = global i32 0

define internal void @"_ZZ4mainENK3$_0clEv"() {
  store i32 1, ptr @sink
  ret void
}

define internal void @"_Z4callIZ4mainE3$_0Evv"() {
  call void @"_ZZ4mainENK3$_0clEv"()
  ret void
}

define internal void @"_ZZ5othervENK3$_0clEv"() {
  store i32 1, ptr @sink
  ret void
}

define i32 @main() {
  call void @"_Z4callIZ4mainE3$_0Evv"()
  call void @"_Z4callIZ4mainE3$_0Evv"()
  call void @"_Z4callIZ4mainE3$_0Evv"()
  call void @"_ZZ5othervENK3$_0clEv"()
  call void @"_ZZ5othervENK3$_0clEv"()
  ret i32 0
}
;--- new.ll
source_filename = "a.cpp"
@sink = global i32 0

define internal void @"_ZZ4mainENK3$_0clEv"() {
  store i32 2, ptr @sink
  ret void
}

define internal void @"_ZZ4mainENK3$_1clEv"() {
  store i32 1, ptr @sink
  ret void
}

define internal void @"_Z4callIZ4mainE3$_0Evv"() {
  call void @"_ZZ4mainENK3$_0clEv"()
  ret void
}

define internal void @"_Z4callIZ4mainE3$_1Evv"() {
  call void @"_ZZ4mainENK3$_1clEv"()
  ret void
}

define internal void @"_ZZ5othervENK3$_0clEv"() {
  store i32 1, ptr @sink
  ret void
}
