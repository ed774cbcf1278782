; A function looks up its thread's counters before it first counts, and again after each call that may come
; back on another thread or in another process.
; RUN: %opt -edgewise=mode=train -passes=edgewise-probes,edgewise-counters,edgewise-increments %s | FileCheck %s --implicit-check-not=__edgewise_increment

target triple = "x86_64-unknown-linux-gnu"

declare i1 @unknown()

; CHECK-LABEL: @leaf(
; CHECK: %[[COUNTERS:[0-9]+]] = call ptr asm {{.*}}__edgewise_attach
; CHECK: %[[PLACE:[0-9]+]] = getelementptr inbounds i64, ptr %[[COUNTERS]]
; CHECK-NEXT: %[[OLD:[0-9]+]] = load volatile i64, ptr %[[PLACE]]
; CHECK-NEXT: %[[NEW:[0-9]+]] = add i64 %[[OLD]], 1
; CHECK-NEXT: store volatile i64 %[[NEW]], ptr %[[PLACE]]
define void @leaf(i1 %c, ptr %p) {
  br i1 %c, label %then, label %done
then:
  store volatile i32 1, ptr %p
  br label %done
done:
  ret void
}

; CHECK-LABEL: @calls(
; CHECK: __edgewise_attach
; CHECK: call i1 @unknown()
; CHECK: __edgewise_attach
; CHECK: store volatile i64
; CHECK: ret void
define void @calls(ptr %p) {
  %c = call i1 @unknown()
  br i1 %c, label %then, label %done
then:
  store volatile i32 1, ptr %p
  br label %done
done:
  ret void
}

; Every way out of this branch counts, so one lookup serves them all.
; CHECK-LABEL: @ways(
; CHECK: __edgewise_attach
; CHECK-NEXT: switch
; CHECK-NOT: __edgewise_attach
define i32 @ways(i32 %n, ptr %p) {
  switch i32 %n, label %other [ i32 1, label %one
                                i32 2, label %two ]
one:
  store i32 1, ptr %p
  ret i32 1
two:
  store i32 2, ptr %p
  ret i32 2
other:
  ret i32 3
}
