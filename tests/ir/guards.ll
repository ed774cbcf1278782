; The inner loop mostly ends by `found`, and its header's exit ends the outer loop too. After LLVM has
; rotated it, the outer loop must still make its 10,000 trips.
; RUN: %opt -passes='edgewise-trip-counts,function(loop(loop-rotate)),edgewise-print-frequencies' -disable-output %s | FileCheck %s
; RUN: %opt -passes='function(loop(loop-rotate)),edgewise-print-frequencies' -disable-output %s | FileCheck %s --check-prefix=WITHOUT
; RUN: %opt -passes='edgewise-trip-counts,function(loop(loop-rotate))' %s | FileCheck %s --check-prefix=ONE-EXIT
; CHECK-LABEL: function search
; CHECK: (found): frequency {{(9999|9998|1e\+04|10000)}}
; WITHOUT-LABEL: function search
; WITHOUT: (found): frequency {{[0-9][0-9][0-9][.,]}}

declare i1 @matches(i64)
declare i64 @emit(i64)

define void @search(i64 %end) !prof !0 {
entry:
  br label %outer
outer:
  %start = phi i64 [ 0, %entry ], [ %after, %found ]
  br label %inner
inner:
  %at = phi i64 [ %start, %outer ], [ %next, %step ]
  %within = icmp ult i64 %at, %end
  br i1 %within, label %try, label %done, !prof !{!"branch_weights", i32 39996, i32 1}
try:
  %match = call i1 @matches(i64 %at)
  br i1 %match, label %found, label %step, !prof !{!"branch_weights", i32 9999, i32 29997}
step:
  %next = call i64 @emit(i64 %at)
  br label %inner
found:
  %after = call i64 @emit(i64 %at)
  br label %outer
done:
  ret void
}

; With one exit, LLVM's weights give the same counts, and a guard that seldom leaves.
; ONE-EXIT-LABEL: @count(
; ONE-EXIT: br i1 {{.*}}, !prof ![[GUARD:[0-9]+]]
; ONE-EXIT: ![[GUARD]] = !{!"branch_weights", i32 127, i32 1}
define void @count(i64 %end) !prof !0 {
entry:
  br label %head
head:
  %at = phi i64 [ 0, %entry ], [ %next, %body ]
  %within = icmp ult i64 %at, %end
  br i1 %within, label %body, label %done, !prof !{!"branch_weights", i32 9, i32 1}
body:
  %next = call i64 @emit(i64 %at)
  br label %head
done:
  ret void
}

!0 = !{!"function_entry_count", i64 1}
