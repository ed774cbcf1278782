; RUN: cat find.ll tail.ll > in.ll

; The wide load is opaque, and follows a check of its page. The loop itself stays.
; RUN: %opt -passes=edgewise-scanning in.ll | FileCheck %s --implicit-check-not='load <'
; CHECK: and {{.*}}, 4095
; CHECK-NEXT: icmp {{.*}}, 408{{[01]}}
; CHECK: call <16 x i8> asm "movdqu $1, $0", "=x,*m"(ptr elementtype(i8) %{{.*}}) [[READS:#[0-9]+]]
; CHECK: call {{.*}}@llvm.cttz.i16
; CHECK: %byte = load i8
; CHECK: attributes [[READS]] = { nounwind memory(argmem: read) }

; It then goes round seldom, and is left as often as before.
; RUN: %opt -passes=edgewise-scanning,edgewise-print-frequencies -disable-output in.ll | FileCheck %s --check-prefix=FLOW
; FLOW: (head): frequency 1.0
; FLOW: (found): frequency 0.8{{[45]}}

; RUN: sed 's/+sse2/+sse2,+avx/' in.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=AVX
; AVX: asm "vmovdqu
; RUN: sed 's/x86_64/aarch64/; s/+sse2/+neon/' in.ll > arm.ll
; RUN: %opt -passes=edgewise-scanning arm.ll | llc | FileCheck %s --check-prefix=NEON
; NEON: ldr q
; NEON: cmeq
; NEON: shrn

; Longer runs get more lanes.
; RUN: sed 's/i32 15, i32 85/i32 1, i32 99/; s/i32 3, i32 97/i32 1, i32 999/' in.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=LONG
; LONG-COUNT-4: asm "movdqu
; LONG: @llvm.cttz.i64

; Each of these edits forbids it.
; RUN: while read -r edit; do echo "$edit"; sed "$edit" in.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=KEPT; done < edits
; RUN: for feature in +mte +strict-align -neon; do sed "s/+neon/&,$feature/" arm.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=KEPT; done
; KEPT-NOT: x i8>
; KEPT: %byte = load
; KEPT-NOT: x i8>

; A class may be a table, if that is constant. One that was imported ends as a declaration.
; RUN: sed 's/%halts = .*/%index = zext i8 %byte to i64 %entry.at = getelementptr i8, ptr @table, i64 %index %class = load i8, ptr %entry.at %halts = icmp ne i8 %class, 0/' in.ll | cat - table.ll > class.ll
; RUN: %opt -passes=edgewise-keep-tables,elim-avail-extern,edgewise-widen-scans class.ll | FileCheck %s --check-prefix=TABLE
; TABLE: @table = external constant
; TABLE: icmp eq <16 x i8> %{{.*}}i8 2
; RUN: sed 's/available_externally constant/global/' class.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=KEPT

; A second address is not read before the program would: the first byte may end the loop.
; RUN: cat guarded.ll tail.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=GUARDED
; GUARDED: scan.again:
; GUARDED-NOT: asm
; GUARDED: icmp {{eq|ne}} i8 %{{.*}}, 0
; GUARDED-NOT: asm
; GUARDED: br i1
; GUARDED: asm "movdqu

; The exits of an unrolled loop become one, unless they differ by more than their offset.
; RUN: cat unrolled.ll tail.ll | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=JOINED
; JOINED: %where = phi {{.*}}%scan.stop
; RUN: cat unrolled.ll tail.ll | sed 's/\[ %beyond, %other/[ %p, %other/' | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=APART
; RUN: cat unrolled.ll tail.ll | sed 's/ret ptr %where/store ptr %p, ptr %where &/' | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=APART
; RUN: cat unrolled.ll tail.ll | sed 's/^head:/& %n = phi i64 [ 0, %entry ], [ %n.next, %other ]/; s/^  %byte =/%odd = trunc i64 %n to i1 &/; s/^other:/& %n.next = add i64 %n, 2/; s/ret ptr %where/%parity = phi i1 [ %odd, %head ], [ %odd, %other ] store i1 %parity, ptr %where &/' | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=APART
; APART: asm "movdqu
; APART-NOT: %where = phi {{.*}}%scan.stop
; RUN: cat unrolled.ll tail.ll | sed 's/%next.byte, 32/%next.byte, 33/' | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=KEPT
; RUN: cat unrolled.ll tail.ll | sed 's/%p, i64 2/%p, i64 4/' | %opt -passes=edgewise-scanning | FileCheck %s --check-prefix=KEPT

;--- edits
s/i32 15, i32 85/i32 50, i32 50/
s/entry_count", i64 1000/entry_count", i64 1/
s/load i8/load volatile i8/
s/load i8, ptr %at/load atomic i8, ptr %at unordered, align 1/
s/ptr %/ptr addrspace(256) %/
s/^latch:/& store i8 0, ptr %at/
s/^latch:/& store volatile i64 %i, ptr %text/
s/^latch:/& call void @work()/
s/^latch:/& fence acquire/
s/^latch:/& %more = add i64 %total, %i/; s/^head:/& %total = phi i64 [ 0, %entry ], [ %more, %latch ]/
s/add i64 %i, 1/add i64 %i, 2/
s/add i64 %i, 1/add i64 %i, %count/
s/icmp eq i64 %next, %count/icmp ult i64 %next, %count/
s/llvm.loop.mustprogress"/llvm.loop.vectorize.width", i32 1/
s/nounwind/sanitize_address/
s/nounwind/sanitize_hwaddress/
s/nounwind/sanitize_memory/
s/nounwind/sanitize_memtag/
s/nounwind/sanitize_thread/
s/nounwind/speculative_load_hardening/
s/nounwind/noimplicitfloat/
s/nounwind/"no-builtins"/
s/nounwind/"use-soft-float"="true"/
s/+sse2/+sse2,-sse2/
s/x86_64-unknown-linux-gnu/x86_64-unknown-linux-gnux32/
s/x86_64-unknown-linux-gnu/x86_64-unknown-linux-android/
s/x86_64-unknown-linux-gnu/x86_64-unknown-none-elf/
s/x86_64-unknown-linux-gnu/i686-unknown-linux-gnu/
;--- find.ll
target triple = "x86_64-unknown-linux-gnu"
define i64 @find(ptr %text, i64 %count, i8 %key) #0 !prof !0 {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %at = getelementptr inbounds i8, ptr %text, i64 %i
  %byte = load i8, ptr %at
  %halts = icmp eq i8 %byte, %key
  br i1 %halts, label %found, label %latch, !prof !{!"branch_weights", i32 15, i32 85}
latch:
  %next = add i64 %i, 1
  %ends = icmp eq i64 %next, %count
  br i1 %ends, label %missing, label %head, !prof !{!"branch_weights", i32 3, i32 97}, !llvm.loop !3
found:
  call void @work()
  ret i64 %i
missing:
  ret i64 -1
}
;--- table.ll
@table = available_externally constant <{ [3 x i8], [253 x i8] }> <{ [3 x i8] c"\00\00\01", [253 x i8] zeroinitializer }>
;--- guarded.ll
target triple = "x86_64-unknown-linux-gnu"
define i64 @compare(ptr %a, ptr %b) #0 !prof !0 {
entry:
  br label %head
head:
  %i = phi i64 [ 0, %entry ], [ %next, %latch ]
  %in.a = getelementptr i8, ptr %a, i64 %i
  %byte = load i8, ptr %in.a
  %ends = icmp eq i8 %byte, 0
  br i1 %ends, label %done, label %latch, !prof !2
latch:
  %in.b = getelementptr i8, ptr %b, i64 %i
  %other = load i8, ptr %in.b
  %next = add i64 %i, 1
  %differs = icmp ne i8 %byte, %other
  br i1 %differs, label %done, label %head, !prof !2
done:
  ret i64 %i
}
;--- unrolled.ll
target triple = "x86_64-unknown-linux-gnu"
define ptr @skip(ptr %text) #0 !prof !0 {
entry:
  br label %head
head:
  %p = phi ptr [ %text, %entry ], [ %next, %other ]
  %byte = load i8, ptr %p
  %first.stops = icmp ne i8 %byte, 32
  br i1 %first.stops, label %done, label %other, !prof !2
other:
  %beyond = getelementptr i8, ptr %p, i64 1
  %next.byte = load i8, ptr %beyond
  %next = getelementptr i8, ptr %p, i64 2
  %beyond.stops = icmp ne i8 %next.byte, 32
  br i1 %beyond.stops, label %done, label %head, !prof !2
done:
  %where = phi ptr [ %p, %head ], [ %beyond, %other ]
  ret ptr %where
}
;--- tail.ll
declare void @work()
attributes #0 = { nounwind "target-features"="+sse2" }
!llvm.module.flags = !{!1}
!0 = !{!"function_entry_count", i64 1000}
!1 = !{i32 1, !"ProfileSummary", !{!{!"DetailedSummary", !{!{i32 999000, i64 100, i32 1}}}}}
!2 = !{!"branch_weights", i32 1, i32 99}
!3 = distinct !{!3, !4}
!4 = !{!"llvm.loop.mustprogress"}
