; A branch whose outcomes follow no pattern is removed, if its arm can run either way.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability in.ll | FileCheck %s
; CHECK: %[[SPARE:[0-9]+]] = alloca i64
; CHECK: %[[PLACE:[0-9]+]] = select i1 %c, ptr %p, ptr %[[SPARE]], !unpredictable
; CHECK: store i32 %total, ptr %[[PLACE]]
; CHECK-NOT: br i1

; A load that is not taken reads zeros.
; RUN: sed 's/%total = .*/%total = load i32, ptr %p/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=LOAD
; LOAD: @__edgewise_zeros = private constant i64 0
; LOAD: %[[FROM:[0-9]+]] = select i1 %c, ptr %p, ptr @__edgewise_zeros
; LOAD: %total = load i32, ptr %[[FROM]]

; Not with the step off, nor if it follows a pattern, nor if it is lopsided.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-branchless in.ll | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/pattern 0 6/pattern 0 0/' p.ewtext > regular.ewtext
; RUN: %opt -edgewise=profile=regular.ewtext -passes=edgewise-predictability in.ll | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/edge 1 count 5000/edge 1 count 50/' p.ewtext > lopsided.ewtext
; RUN: %opt -edgewise=profile=lopsided.ewtext -passes=edgewise-predictability in.ll | FileCheck %s --check-prefix=KEPT

; Nor if the arm may trap, or makes an access that others can observe.
; RUN: sed 's/= add/= udiv/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/store/store volatile/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/store \(.*\), align/store atomic \1 monotonic, align/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT

; Nor if it computes in floating point, which may raise an exception or call the math library.
; RUN: sed 's/%total = .*/%x = fmul float %f, %f  %total = bitcast float %x to i32/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/%total = .*/%total = fptosi float %f to i32/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/%total = .*/%x = fcmp olt float %f, 1.0  %total = zext i1 %x to i32/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT
; RUN: sed 's/%total = .*/%x = call float @llvm.sin.f32(float %f)  %total = bitcast float %x to i32/' in.ll | %opt -edgewise=profile=p.ewtext -passes=edgewise-predictability | FileCheck %s --check-prefix=KEPT
; KEPT: br i1 %c
; KEPT: i32 %total, ptr %p

;--- p.ewtext
edgewise-profile 2
function f
  block
    edge 1 count 5000
    edge 2 count 5000
  block
    edge 2
  block
  pattern 0 6 20
end
;--- in.ll
define void @f(i1 %c, ptr %p, i32 %a, i32 %b, float %f) {
  br i1 %c, label %then, label %done
then:
  %total = add i32 %a, %b
  store i32 %total, ptr %p, align 4
  br label %done
done:
  ret void
}
