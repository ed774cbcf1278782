; The IR can be printed before and after a pass, or the passes of a step.
; RUN: %opt -disable-output -edgewise=print-before=probes -edgewise=print-after=probes -passes=edgewise-probes,edgewise-counters in.ll 2>&1 | FileCheck %s
; CHECK: *** IR Dump Before edgewise-probes ***
; CHECK-NOT: __edgewise_probe
; CHECK: *** IR Dump After edgewise-probes ***
; CHECK: call void @__edgewise_probe
; CHECK-NOT: IR Dump

; RUN: %opt -disable-output -edgewise=print-after=peeling -passes=edgewise-rotate in.ll 2>&1 | FileCheck %s --check-prefix=STEP
; STEP: *** IR Dump After edgewise-rotate ***

; RUN: not %opt -edgewise=print-after=nothing -passes=edgewise-rotate in.ll 2>&1 | FileCheck %s --check-prefix=UNKNOWN
; UNKNOWN: error: edgewise: no pass or step is called 'nothing'

; RUN: not %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation,edgewise-sample-probes in.ll 2>&1 | FileCheck %s --check-prefix=ORDER
; ORDER: error: edgewise: edgewise-annotate must follow edgewise-sample-probes, but ran before it

; A pass that changes nothing leaves LLVM's analyses valid.
; RUN: %opt -disable-output -debug-pass-manager -passes='function(require<domtree>),edgewise-rotate' in.ll 2>&1 | FileCheck %s --check-prefix=VALID
; VALID: Running analysis: DominatorTreeAnalysis
; VALID-NOT: Invalidating

; Only the journal step leaves a journal.
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-journal in.ll | FileCheck %s --check-prefix=JOURNAL
; RUN: %opt -edgewise=profile=p.ewtext -passes=edgewise-annotation in.ll | not FileCheck %s --check-prefix=JOURNAL
; JOURNAL: .debug.edgewise_journal

; Settings travel to the link in the module.
; RUN: %opt -edgewise=mode=use -edgewise=disable=peeling -passes=edgewise-embed-settings in.ll | FileCheck %s --check-prefix=LINK
; LINK: stage=at-link
; LINK: disable=peeling

;--- p.ewtext
edgewise-profile 2
function f
  block count 5
end
;--- in.ll
target triple = "x86_64-unknown-linux-gnu"

define void @f() {
  ret void
}
