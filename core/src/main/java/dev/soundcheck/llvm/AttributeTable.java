package dev.soundcheck.llvm;

import java.util.Set;

/**
 * Says which attributes and metadata can change what a function computes. What is neither modelled
 * nor listed here as harmless makes a function unsupported.
 */
final class AttributeTable {
  /** Steer inlining, layout, instrumentation, code generation or floating point. */
  private static final Set<String> HARMLESS =
      Keywords.words(
          "alignstack alwaysinline cold disable_sanitizer_instrumentation fn_ret_thunk_extern hot"
              + " hybrid_patchable inlinehint jumptable minsize nocf_check nodivergencesource"
              + " noduplicate noimplicitfloat noinline nomerge nonlazybind noprofile noredzone"
              + " nosanitize_bounds nosanitize_coverage null_pointer_is_valid optdebug"
              + " optforfuzzing optnone optsize safestack sanitize_address sanitize_alloc_token"
              + " sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability"
              + " sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type"
              + " shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong"
              + " strictfp uwtable vscale_range");

  /** The same, among the attributes that are written as strings. */
  private static final Set<String> HARMLESS_STRINGS =
      Keywords.words(
          "approx-func-fp-math branch-target-enforcement correctly-rounded-divide-sqrt-fp-math"
              + " darwin-stkchk-strong-link denormal-fp-math denormal-fp-math-f32"
              + " disable-tail-calls frame-pointer function-inline-cost"
              + " instcombine-no-verify-fixpoint less-precise-fpmad min-legal-vector-width"
              + " no-frame-pointer-elim no-frame-pointer-elim-non-leaf no-infs-fp-math"
              + " no-inline-line-tables no-jump-tables no-nans-fp-math no-realign-stack"
              + " no-signed-zeros-fp-math no-trapping-math patchable-function"
              + " patchable-function-entry prefer-vector-width probe-stack profile-sample-accurate"
              + " sign-return-address sign-return-address-key split-stack stack-probe-size"
              + " stack-protector-buffer-size stackrealign target-abi target-cpu target-features"
              + " trap-func-name tune-cpu unsafe-fp-math use-sample-profile use-soft-float"
              + " warn-stack-size zero-call-used-regs");

  /** Only restrict what a callee does inside, which no modelled caller can see. */
  private static final Set<String> PROMISES = Keywords.words("nocallback nofree norecurse nosync");

  private static final Set<String> UNMODELLED =
      Keywords.words(
          "allockind allocsize builtin convergent coro_elide_safe coro_only_destroy_when_complete"
              + " naked nocreateundeforpoison preallocated presplitcoroutine returns_twice");

  /** Say how a value is passed, or apply only to pointers and floats, whose values are unused. */
  private static final Set<String> PASSING =
      Keywords.words(
          "align alignstack allocalign allocptr captures dead_on_return dead_on_unwind"
              + " dereferenceable dereferenceable_or_null initializes inreg nest noalias nocapture"
              + " noext nofpclass nofree nonnull readnone readonly signext swiftasync swifterror"
              + " swiftself writable writeonly zeroext");

  private static final Set<String> UNMODELLED_ON_VALUES =
      Keywords.words("byref byval elementtype inalloca preallocated sret");

  /**
   * Debug information, hints, and facts about memory. A load yields any value, so what is known of
   * its aliases excludes nothing.
   */
  private static final Set<String> HARMLESS_METADATA =
      Keywords.words(
          "DIAssignID alias.scope annotation callee_type callees callsite dbg func_sanitize"
              + " heapallocsite irr_loop kcfi_type llvm.access.group llvm.mem.parallel_loop_access"
              + " make.implicit memprof misexpect noalias nontemporal nosanitize pcsections prof"
              + " section_prefix srcloc tbaa tbaa.struct type unpredictable");

  private AttributeTable() {}

  static boolean isHarmless(String word) {
    return HARMLESS.contains(word);
  }

  static boolean isHarmlessString(String key) {
    return HARMLESS_STRINGS.contains(key);
  }

  static boolean isPromise(String word) {
    return PROMISES.contains(word);
  }

  static boolean isUnmodelled(String word) {
    return UNMODELLED.contains(word);
  }

  static boolean isPassing(String word) {
    return PASSING.contains(word);
  }

  static boolean isUnmodelledOnValues(String word) {
    return UNMODELLED_ON_VALUES.contains(word);
  }

  static boolean isHarmlessMetadata(String kind) {
    return HARMLESS_METADATA.contains(kind);
  }
}
