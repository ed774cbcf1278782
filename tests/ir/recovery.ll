; A function that has gained a check since training keeps the weights of its old branch.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-recovery in.ll | FileCheck %s
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation in.ll | FileCheck %s --check-prefix=OFF

; CHECK: @edited({{.*}} !prof ![[ENTRIES:[0-9]+]]
; CHECK: br i1 %c, label %rare, label %usual, !prof ![[WEIGHTS:[0-9]+]]
; CHECK-DAG: ![[ENTRIES]] = !{!"function_entry_count", i64 1000}
; CHECK-DAG: ![[WEIGHTS]] = !{!"branch_weights", i32 100, i32 900}

; OFF-NOT: !prof

;--- p.ewtext
edgewise-profile 2
function edited
  block body 1 calls start
    edge 1 count 100
    edge 2 count 900
  block body 2 calls rare
    edge 3
  block body 3 calls usual
    edge 3
  block body 4 calls finish
end
;--- in.ll
declare void @check()
declare void @complain()
declare void @start()
declare void @rare()
declare void @usual()
declare void @finish()

define void @edited(i1 %bad, i1 %c) {
  call void @check()
  br i1 %bad, label %complain, label %start
complain:
  call void @complain()
  br label %start
start:
  call void @start()
  br i1 %c, label %rare, label %usual
rare:
  call void @rare()
  br label %finish
usual:
  call void @usual()
  br label %finish
finish:
  call void @finish()
  ret void
}
