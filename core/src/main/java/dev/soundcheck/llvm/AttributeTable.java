package dev.soundcheck.llvm;

import java.util.Set;

/**
 * Sorts the attributes and metadata that are not modelled into those with no meaning and those that
 * are carried. What is in neither list makes a function unsupported.
 */
final class AttributeTable {
  /** These steer inlining, layout, instrumentation or code generation, and have no meaning. */
  private static final Set<String> HARMLESS =
      Keywords.words(
          "alignstack alwaysinline cold disable_sanitizer_instrumentation fn_ret_thunk_extern hot"
              + " hybrid_patchable inlinehint jumptable minsize nocf_check nodivergencesource"
              + " noduplicate noimplicitfloat noinline nomerge nonlazybind noprofile noredzone"
              + " nosanitize_bounds nosanitize_coverage optdebug"
              + " optforfuzzing optnone optsize safestack sanitize_address sanitize_alloc_token"
              + " sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability"
              + " sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type"
              + " shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong"
              + " uwtable vscale_range");

  /** The same, among the attributes that are written as strings. */
  private static final Set<String> HARMLESS_STRINGS =
      Keywords.words(
          "branch-target-enforcement darwin-stkchk-strong-link disable-tail-calls frame-pointer"
              + " function-inline-cost instcombine-no-verify-fixpoint memprof min-legal-vector-width"
              + " no-frame-pointer-elim no-frame-pointer-elim-non-leaf no-inline-line-tables"
              + " no-jump-tables no-realign-stack no-stack-arg-probe nooutline patchable-function"
              + " patchable-function-entry prefer-vector-width probe-stack profile-sample-accurate"
              + " sign-return-address sign-return-address-key split-stack stack-probe-size"
              + " stack-protector-buffer-size stackrealign trap-func-name tune-cpu"
              + " use-sample-profile warn-stack-size zero-call-used-regs");

  /** Keywords and strings that bear only on floats, on pointers, or on how vectors are passed. */
  private static final Set<String> CARRIED =
      Keywords.words(
          "allockind allocsize alloc-family alloc-variant-zeroed builtin null_pointer_is_valid"
              + " strictfp approx-func-fp-math"
              + " correctly-rounded-divide-sqrt-fp-math denormal-fp-math denormal-fp-math-f32"
              + " less-precise-fpmad no-infs-fp-math no-nans-fp-math no-signed-zeros-fp-math"
              + " no-trapping-math target-abi target-cpu target-features unsafe-fp-math"
              + " use-soft-float");

  /** Only restrict what a callee does inside, which no modelled caller can see. */
  private static final Set<String> PROMISES = Keywords.words("nocallback nofree norecurse nosync");

  private static final Set<String> UNMODELLED =
      Keywords.words(
          "convergent coro_elide_safe coro_only_destroy_when_complete"
              + " naked nocreateundeforpoison preallocated presplitcoroutine returns_twice");

  /** Say how a value is passed, or what is promised of a pointer. */
  private static final Set<String> PASSING =
      Keywords.words(
          "align alignstack allocalign allocptr captures dead_on_return dead_on_unwind"
              + " dereferenceable dereferenceable_or_null initializes inreg nest noalias nocapture"
              + " noext nofree nonnull readnone readonly signext swiftasync swifterror"
              + " swiftself writable writeonly zeroext");

  private static final Set<String> UNMODELLED_ON_VALUES =
      Keywords.words("byref elementtype inalloca preallocated");

  /** Debug information and hints. */
  private static final Set<String> HARMLESS_METADATA =
      Keywords.words(
          "DIAssignID annotation callee_type callsite dbg func_sanitize heapallocsite kcfi_type"
              + " make.implicit memprof misexpect nontemporal nosanitize pcsections prof"
              + " section_prefix srcloc type unpredictable");

  /** Promises about aliases and callees, which an ordinary call carries. */
  private static final Set<String> CALL_PROMISES =
      Keywords.words("alias.scope callees noalias tbaa tbaa.struct");

  /** These join an access to its loop's metadata, which is not carried. */
  private static final Set<String> LOOP_ACCESS_METADATA =
      Keywords.words("llvm.access.group llvm.mem.parallel_loop_access");

  /** LLVM's verifier allows these on no instruction that computes on integers, nor on a call. */
  private static final Set<String> MEMORY_METADATA =
      Keywords.words(
          "align captures dereferenceable dereferenceable_or_null fpmath invariant.group nofree"
              + " nonnull");

  /** It allows these on calls, and at most on memory accesses besides. */
  private static final Set<String> CALL_METADATA =
      Keywords.words("alloc_token callee_type callsite memprof mmra noalias.addrspace range tbaa");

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

  static boolean isCarried(String name) {
    return CARRIED.contains(name);
  }

  static boolean isOfAllocators(String name) {
    return name.startsWith("alloc");
  }

  static boolean isCallPromise(String kind) {
    return CALL_PROMISES.contains(kind);
  }

  static boolean isLoopAccessMetadata(String kind) {
    return LOOP_ACCESS_METADATA.contains(kind);
  }

  /** Returns whether metadata is invalid on an instruction over integers that is no access. */
  static boolean isMisplaced(String kind, boolean onCall) {
    return MEMORY_METADATA.contains(kind) || (!onCall && CALL_METADATA.contains(kind));
  }
}
