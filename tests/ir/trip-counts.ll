; `while (a && b)` makes 99 trips for each entry, and half of the exits are by `a`. Once that edge
; leads out of the loop, the branch on `b` must have only its own exits.
; RUN: %opt -passes=edgewise-trip-counts %s | FileCheck %s
; RUN: %opt -passes='edgewise-trip-counts,function(simplifycfg),edgewise-print-frequencies' -disable-output %s | FileCheck %s --check-prefix=TRIPS
; TRIPS-LABEL: function both
; TRIPS: (head): frequency {{(100[.,]|99\.99)}}
; TRIPS-LABEL: function either
; TRIPS: (head): frequency {{(100[.,]|99\.99)}}

declare i1 @test()
declare void @work()

; CHECK-LABEL: @both(
; CHECK: br i1 %a, label %second, label %done
define void @both() !prof !0 {
entry:
  br label %head
head:
  %a = call i1 @test()
  br i1 %a, label %second, label %join, !prof !{!"branch_weights", i32 995, i32 5}
second:
  %b = call i1 @test()
  br label %join
join:
  %both = phi i1 [ false, %head ], [ %b, %second ]
  br i1 %both, label %body, label %done, !prof !{!"branch_weights", i32 990, i32 10}
body:
  call void @work()
  br label %head
done:
  ret void
}

; `do {} while (!(!(a || (b || c))))`, through an inner phi and a conversion. Each new latch has the hints.
; CHECK-LABEL: @either(
; CHECK: br i1 %a, label %head, label %second, {{.*}}!llvm.loop
; CHECK: br i1 %b, label %head, label %third, {{.*}}!llvm.loop
define void @either() !prof !0 {
entry:
  br label %head
head:
  %a = call i1 @test()
  br i1 %a, label %join, label %second, !prof !{!"branch_weights", i32 500, i32 500}
second:
  %b = call i1 @test()
  br i1 %b, label %inner, label %third, !prof !{!"branch_weights", i32 400, i32 100}
third:
  %c = call i1 @test()
  br label %inner
inner:
  %rest = phi i1 [ true, %second ], [ %c, %third ]
  br label %join
join:
  %any = phi i1 [ true, %head ], [ %rest, %inner ]
  %number = zext i1 %any to i64
  %none = icmp eq i64 %number, 0
  br i1 %none, label %done, label %head, !prof !{!"branch_weights", i32 10, i32 990}, !llvm.loop !1
done:
  ret void
}

; Not past an effect, nor if the value is used again, nor to a phi.
; CHECK-LABEL: @kept(
; CHECK: br i1 %a, label %first, label %effect
; CHECK: br i1 %a, label %second, label %used
; CHECK: br i1 %a, label %third, label %last
define i1 @kept(i1 %a, i1 %b) !prof !0 {
entry:
  br i1 %a, label %first, label %effect, !prof !3
first:
  br label %effect
effect:
  %x = phi i1 [ false, %entry ], [ %b, %first ]
  call void @work()
  br i1 %x, label %early, label %on, !prof !3
on:
  br i1 %a, label %second, label %used, !prof !3
second:
  br label %used
used:
  %y = phi i1 [ false, %on ], [ %b, %second ]
  br i1 %y, label %early, label %further, !prof !3
further:
  br i1 %a, label %third, label %last, !prof !3
third:
  br label %last
last:
  %z = phi i1 [ false, %further ], [ %b, %third ]
  br i1 %z, label %early, label %done, !prof !3
early:
  ret i1 true
done:
  %result = phi i1 [ %y, %last ]
  ret i1 %result
}

!0 = !{!"function_entry_count", i64 10}
!1 = distinct !{!1, !2}
!2 = !{!"llvm.loop.unroll.count", i32 4}
!3 = !{!"branch_weights", i32 1, i32 1}
