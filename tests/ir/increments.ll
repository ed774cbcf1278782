; A function looks up its thread's counters before it first counts, and again after each call that may come
; back on another thread or in another process.
; RUN: %opt -edgewise=mode=train -passes=edgewise-probes,edgewise-counters,edgewise-increments %s | FileCheck %s --implicit-check-not=__edgewise_increment

target triple = "x86_64-unknown-linux-gnu"

declare i1 @unknown()

; CHECK-LABEL: @leaf(
; CHECK: %[[COUNTERS:[0-9]+]] = call ptr asm {{.*}}__edgewise_attach
; CHECK-NEXT: %[[PLACE:[0-9]+]] = getelementptr inbounds i64, ptr %[[COUNTERS]]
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
