; A hot switch tests for its common cases first.
; RUN: %opt -passes=edgewise-switches %s | FileCheck %s
; RUN: %opt -passes='edgewise-switches,edgewise-print-frequencies' -disable-output %s | FileCheck %s --check-prefix=COUNTS

declare void @work(i32)

; One value, and then a range that crosses zero. Every block keeps its count, and the phi its values.
; CHECK-LABEL: @common(
; CHECK: icmp eq i8 %kind, 7
; CHECK: %[[FROM:.*]] = sub i8 %kind, -1
; CHECK: icmp ult i8 %[[FROM]], 3
; CHECK-NOT: icmp
; CHECK: switch i8 %kind
; CHECK: phi i32 {{.*}}[ 70, {{.*}}[ 70,
; COUNTS-LABEL: function common
; COUNTS: (small): frequency {{(0\.3[,0]|0\.2999)}}
; COUNTS: (two): frequency {{(0\.05[,0]|0\.0499)}}
; COUNTS: (done): frequency {{(1[,.]|0\.9999)}}
define i32 @common(i8 %kind) !prof !20 {
entry:
  switch i8 %kind, label %other [
    i8 7, label %done
    i8 -1, label %small
    i8 0, label %small
    i8 1, label %small
    i8 2, label %two
    i8 3, label %three
  ], !prof !{!"branch_weights", i32 10, i32 50, i32 10, i32 10, i32 10, i32 5, i32 5}
small:
  call void @work(i32 0)
  br label %done
two:
  call void @work(i32 2)
  br label %done
three:
  call void @work(i32 3)
  br label %done
other:
  call void @work(i32 4)
  br label %done
done:
  %result = phi i32 [ 70, %entry ], [ 0, %small ], [ 2, %two ], [ 3, %three ], [ 4, %other ]
  ret i32 %result
}

; The common target is the default, and the next has a gap among its values.
; CHECK-LABEL: @no_range(
; CHECK-NOT: icmp
define void @no_range(i32 %kind) !prof !20 {
entry:
  switch i32 %kind, label %done [
    i32 0, label %even
    i32 2, label %even
    i32 1, label %done
    i32 3, label %three
    i32 4, label %four
    i32 5, label %five
  ], !prof !{!"branch_weights", i32 1, i32 20, i32 20, i32 50, i32 3, i32 3, i32 3}
even:
  call void @work(i32 0)
  br label %done
three:
  call void @work(i32 3)
  br label %done
four:
  call void @work(i32 4)
  br label %done
five:
  call void @work(i32 5)
  br label %done
done:
  ret void
}

; CHECK-LABEL: @cold(
; CHECK-NOT: icmp
define void @cold(i32 %kind) !prof !{!"function_entry_count", i64 3} {
entry:
  switch i32 %kind, label %done [
    i32 0, label %zero
    i32 3, label %three
    i32 4, label %four
    i32 5, label %five
  ], !prof !{!"branch_weights", i32 0, i32 3, i32 0, i32 0, i32 0}
zero:
  call void @work(i32 0)
  br label %done
three:
  call void @work(i32 3)
  br label %done
four:
  call void @work(i32 4)
  br label %done
five:
  call void @work(i32 5)
  br label %done
done:
  ret void
}

!20 = !{!"function_entry_count", i64 1000000}
!llvm.module.flags = !{!0}
!0 = !{i32 1, !"ProfileSummary", !1}
!1 = !{!2, !3, !4, !5, !6, !7, !8, !9}
!2 = !{!"ProfileFormat", !"InstrProf"}
!3 = !{!"TotalCount", i64 4000000}
!4 = !{!"MaxCount", i64 1000000}
!5 = !{!"MaxInternalCount", i64 1000000}
!6 = !{!"MaxFunctionCount", i64 1000000}
!7 = !{!"NumCounts", i64 20}
!8 = !{!"NumFunctions", i64 3}
!9 = !{!"DetailedSummary", !{!{i32 990000, i64 1000, i32 10}, !{i32 999999, i64 1, i32 20}}}
