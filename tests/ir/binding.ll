; Only hot calls to the C library are bound at load time.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-binding in.ll | FileCheck %s
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation in.ll | FileCheck %s --check-prefix=OFF

; CHECK: declare i64 @strlen(ptr) #[[BOUND:[0-9]+]]
; CHECK: declare i32 @puts(ptr){{$}}
; CHECK: declare void @plugin(){{$}}
; CHECK: #[[BOUND]] = { nonlazybind }

; OFF-NOT: nonlazybind

;--- p.ewtext
edgewise-profile 2
function f
  block calls strlen plugin
    edge 1 count 1
    edge 2 count 99999
  block calls puts
    edge 2
  block
end
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

declare i64 @strlen(ptr)
declare i32 @puts(ptr)
declare void @plugin()

define void @f(ptr %s, i1 %c) {
  call i64 @strlen(ptr %s)
  call void @plugin()
  br i1 %c, label %rare, label %done
rare:
  call i32 @puts(ptr %s)
  br label %done
done:
  ret void
}
