package dev.soundcheck.suites.internal.shipped;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/**
 * Every attribute, metadata kind, linkage and calling convention of LLVM 22, with the verdict on a
 * pair that has it on one side only.
 *
 * <p>A row has one letter for each position of its group: first for a target that gains the
 * spelling, and then for a target that drops it. P is proved, R refuted, E an error, and U neither
 * proved nor refuted.
 */
final class LangRefTable {
  /** A hole in {@link #TEMPLATE}, or from {@code POINTER_PARAMETER} on in {@link #ON_POINTERS}. */
  enum Position {
    DEFINITION,
    DECLARATION,
    CALL,
    PARAMETER,
    RESULT,
    CALLEE_PARAMETER,
    CALLEE_RESULT,
    ARGUMENT,
    CALL_RESULT,
    ADD_METADATA,
    CALL_METADATA,
    LINKAGE,
    CALLEE_LINKAGE,
    CONVENTION,
    CALLEE_CONVENTION,
    TRIPLE,
    POINTER_PARAMETER,
    POINTER_RESULT,
    POINTER_ARGUMENT,
    LOAD_METADATA,
    STORE_METADATA;

    boolean isOnPointers() {
      return compareTo(POINTER_PARAMETER) >= 0;
    }
  }

  /** One spelling at one position, with the letters for gaining and for dropping it. */
  record Cell(String spelling, Position position, char gained, char dropped) {
    String module() {
      return LangRefTable.module(Map.of(position, spelling));
    }

    @Override
    public String toString() {
      return spelling + " at " + position;
    }
  }

  private static final String TEMPLATE =
      """
      <TRIPLE>
      declare <CALLEE_LINKAGE> <CALLEE_CONVENTION> <CALLEE_RESULT> i8 @g(i8 <CALLEE_PARAMETER>) <DECLARATION>
      define <LINKAGE> <CONVENTION> <RESULT> i8 @f(i8 <PARAMETER> %x) <DEFINITION> {
        %v = bitcast i8 %x to <2 x i4>
        %e = extractelement <2 x i4> %v, i32 0
        %w = zext i4 %e to i8
        %a = add i8 %w, %x <ADD_METADATA>
        %r = call <CALLEE_CONVENTION> <CALL_RESULT> i8 @g(i8 <ARGUMENT> %a) <CALL> <CALL_METADATA>
        ret i8 %r
      }
      !0 = !{!1}
      !1 = distinct !{!1, !2}
      !2 = distinct !{!2}
      !3 = !{!4, !4, i64 0}
      !4 = !{!"int", !{!"root"}, i64 0}
      !5 = distinct !{}
      !6 = distinct !{!6}
      """;

  /** It has no triple, since memory on some targets is modelled only with a written layout. */
  private static final String ON_POINTERS =
      """
      declare ptr @g(ptr)
      define <POINTER_RESULT> ptr @f(ptr <POINTER_PARAMETER> %p, ptr %q) {
        %v = load ptr, ptr %p, align 1 <LOAD_METADATA>
        store ptr %v, ptr %q, align 1 <STORE_METADATA>
        %r = call ptr @g(ptr <POINTER_ARGUMENT> %v)
        ret ptr %r
      }
      """
          + TEMPLATE.substring(TEMPLATE.indexOf("!0 ="));

  /** At a definition, a declaration and a call. */
  private static final String FUNCTION_ATTRIBUTES =
      """
      PPP PPP alignstack(8) alwaysinline cold disable_sanitizer_instrumentation fn_ret_thunk_extern
      PPP PPP hot hybrid_patchable inlinehint minsize nobuiltin nocf_check nodivergencesource
      PPP PPP noduplicate noimplicitfloat noinline nomerge nonlazybind noprofile noredzone
      PPP PPP nosanitize_bounds nosanitize_coverage null_pointer_is_valid optdebug optforfuzzing
      PPP PPP noinline~optnone optsize safestack sanitize_address sanitize_alloc_token
      PPP PPP sanitize_hwaddress sanitize_memory sanitize_memtag sanitize_numerical_stability
      PPP PPP sanitize_realtime sanitize_realtime_blocking sanitize_thread sanitize_type
      PPP PPP shadowcallstack skipprofile speculative_load_hardening ssp sspreq sspstrong strictfp
      PPP PPP uwtable uwtable(sync) vscale_range(1,16) memory(readwrite)
      PPP PPP "frame-pointer"="all" "no-inline-line-tables" "no-jump-tables"="true" "nooutline"
      PPP PPP "patchable-function"="prologue-short-redirect" "probe-stack"="p" "no-stack-arg-probe"
      PPP PPP "stack-probe-size"="8" "warn-stack-size"="8" "denormal-fp-math"="ieee,dynamic"
      PPP PPP "denormal-fp-math-f32"="preserve-sign" "target-cpu"="generic" "no-builtins"
      RRR PPP nounwind willreturn noreturn
      UUU PPP nocallback nofree norecurse nosync memory(write) writeonly inaccessiblememonly
      UUU PPP memory(errnomem:~write) memory(readwrite,~inaccessiblemem:~none)
      UUU PUU memory(none) memory(read) memory(argmem:~readwrite) readnone readonly argmemonly
      PUU PPP mustprogress
      UUE PUE speculatable
      EEU EEU builtin
      UUU UUU convergent returns_twice nocreateundeforpoison presplitcoroutine coro_elide_safe
      UUU UUU coro_only_destroy_when_complete allocsize(0) allockind("alloc") "alloc-family"="m"
      UUU UUU "dontcall-error" "dontcall-warn" "thunk" "indirect-tls-seg-refs" "made-up"
      UUU UUU "alloc-variant-zeroed"="z" "vector-function-abi-variant"
      EEE EEE optnone noinline~alwaysinline optdebug~optsize memory(argmem:~read,~read) madeup
      EEE EEE "frame-pointer"="some" "no-jump-tables"="yes" "denormal-fp-math"="odd" noundef
      EEE EEE alignstack(3) uwtable(never) vscale_range(4,2) nounwind(1)
      """;

  /** These are valid on no call, or make LLVM's verifier crash there. */
  private static final String HEADER_ATTRIBUTES =
      """
      PP PP unnamed_addr unnamed_addr~jumptable section~"s" align~8 gc~"shadow-stack"
      EE EE jumptable
      """;

  /** At a parameter and a result: of the definition, of the declaration, and of the call. */
  private static final String VALUE_ATTRIBUTES =
      """
      RRRRRR PPPPPP noundef range(i8~1,~9)
      REUEUE PEUEUE returned
      UUUUUU UUUUUU zeroext signext noext inreg alignstack(8)
      UEUEUE UEUEUE swiftself swiftasync
      UEUEUE UEPEPE allocalign nofree writeonly
      EEEEEE EEEEEE align~4 allocptr byref(i8) byval(i8) captures(none) dead_on_return
      EEEEEE EEEEEE dead_on_unwind dereferenceable(1) dereferenceable_or_null(1) elementtype(i8)
      EEEEEE EEEEEE immarg inalloca(i8) initializes((0,~1)) nest noalias nocapture nofpclass(nan)
      EEEEEE EEEEEE nonnull preallocated(i8) readnone readonly sret(i8) swifterror writable
      EEEEEE EEEEEE zeroext~signext range(i16~1,~9) range(i8~3,~3) nounwind madeup
      """;

  /** On an add and on a call. */
  private static final String METADATA =
      """
      PP PP !annotation~!{!"a"} !nosanitize~!{} !unpredictable~!{} !make.implicit~!{} !srcloc~!{}
      PP PP !nontemporal~!{i32~1} !pcsections~!{} !heapallocsite~!{} !func_sanitize~!{} !type~!{}
      PP PP !kcfi_type~!{} !section_prefix~!{} !llvm.loop~!6 !DIAssignID~!5
      PU PP !alias.scope~!0 !noalias~!0 !callees~!{ptr~@g} !tbaa.struct~!{}
      EU EP !tbaa~!3
      ER EP !range~!{i8~1,~i8~9}
      UR UP !noundef~!{}
      EP EP !callsite~!{i64~1}
      PU PU !llvm.access.group~!5 !llvm.mem.parallel_loop_access~!6
      EU EU !mmra~!{!"a",~!"b"} !noalias.addrspace~!{i32~1,~i32~2} !alloc_token~!{!"t",~i1~0}
      UU UU !absolute_symbol~!{} !associated~!{} !callback~!{} !coro.outside.frame~!{} !exclude~!{}
      UU UU !implicit.ref~!{} !invariant.load~!{} !irr_loop~!{} !llvm.preserve.access.index~!{}
      UU UU !vcall_visibility~!{} !stack-protector~!{} !made.up~!{}
      EE EE !align~!{i64~4} !captures~!{!"address"} !dereferenceable~!{i64~1} !nonnull~!{}
      EE EE !dereferenceable_or_null~!{i64~1} !fpmath~!{float~2.5} !invariant.group~!{} !nofree~!{}
      EE EE !range~!{i8~1,~i8~9,~i8~9,~i8~12} !range~!{i8~20,~i8~30,~i8~1,~i8~9}
      """;

  /** On a pointer: a parameter that is only loaded from, the result, and an argument. */
  private static final String POINTER_ATTRIBUTES =
      """
      PRR PPP nonnull noundef
      RRR PPP align~4 dereferenceable(16) dereferenceable_or_null(16)
      RUU PPP noalias
      PEU PEP readonly captures(none) nocapture captures(address) nofree writable
      REU PEP readnone writeonly
      UEU PEP initializes((0,~1)) dead_on_unwind dead_on_return
      UEU UEU byval(i8) byref(i8) inalloca(i8) nest
      EEE EEE sret(i8) zeroext range(i8~1,~9) nofpclass(nan) readonly~writeonly align~3 dereferenceable(0)
      """;

  /** On a load of a pointer, and on a store of it. */
  private static final String ACCESS_METADATA =
      """
      PP PP !nontemporal~!{i32~1} !annotation~!{!"a"} !alias.scope~!0 !noalias~!0
      RU PU !nonnull~!{} !align~!{i64~4} !noundef~!{}
      RU PU !dereferenceable~!{i64~1} !dereferenceable_or_null~!{i64~1}
      UU PP !tbaa~!3 !invariant.group~!{}
      UU PU !invariant.load~!{}
      UU UU !captures~!{!"address"} !fpmath~!{float~2.5}
      EU EU !range~!{i8~1,~i8~9}
      """;

  /** Of the definition and of the declaration. */
  private static final String LINKAGES =
      """
      PP PP external dso_local dso_preemptable default hidden protected dllexport
      UE UE private internal available_externally linkonce linkonce_odr weak weak_odr
      EU EU extern_weak
      EP EP dllimport
      EE EE common appending internal~hidden dso_local~dllimport
      """;

  /** Of the definition, and of the declaration together with the call. */
  private static final String CONVENTIONS =
      """
      PP PP ccc cc~0
      UU UU fastcc coldcc ghccc cc~10 cc~11 anyregcc preserve_mostcc preserve_allcc preserve_nonecc
      UU UU cxx_fast_tlscc tailcc swiftcc swifttailcc cfguard_checkcc x86_stdcallcc x86_fastcallcc
      UU UU x86_thiscallcc x86_vectorcallcc x86_regcallcc x86_64_sysvcc win64cc arm_apcscc
      UU UU arm_aapcscc arm_aapcs_vfpcc aarch64_vector_pcs aarch64_sve_vector_pcs msp430_intrcc
      UU UU avr_intrcc avr_signalcc ptx_kernel ptx_device spir_func intel_ocl_bicc amdgpu_gfx
      UU UU m68k_rtdcc graalcc riscv_vector_cc riscv_vls_cc(32) cc~112 cc~1000
      UE UE amdgpu_vs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_hs amdgpu_ls amdgpu_es
      EE EE amdgpu_kernel spir_kernel amdgpu_cs_chain x86_intrcc amdgpu_gfx_whole_wave madeupcc
      """;

  /**
   * What has no row, because no form of it is valid in the template. Tests of the reader cover
   * these.
   */
  static final List<String> WITHOUT_ROW = List.of("naked", "dbg", "prof", "memprof", "callee_type");

  private LangRefTable() {}

  /** Returns every spelling at each of its positions. */
  static List<Cell> cells() {
    List<Cell> cells = new ArrayList<>();
    add(cells, FUNCTION_ATTRIBUTES, "", Position.DEFINITION);
    add(cells, HEADER_ATTRIBUTES, "", Position.DEFINITION);
    add(cells, VALUE_ATTRIBUTES, "", Position.PARAMETER);
    add(cells, METADATA, ", ", Position.ADD_METADATA);
    add(cells, LINKAGES, "", Position.LINKAGE);
    add(cells, CONVENTIONS, "", Position.CONVENTION);
    add(cells, POINTER_ATTRIBUTES, "", Position.POINTER_PARAMETER);
    add(cells, ACCESS_METADATA, ", ", Position.LOAD_METADATA);
    return cells;
  }

  /** Returns a module that defines {@code @f}, with some holes filled and the others empty. */
  static String module(Map<Position, String> filled) {
    String text =
        filled.keySet().stream().anyMatch(Position::isOnPointers) ? ON_POINTERS : TEMPLATE;
    for (Position position : Position.values()) {
      text = text.replace("<" + position + ">", filled.getOrDefault(position, ""));
    }
    return text;
  }

  /** A group's positions are consecutive from {@code first}. In a spelling, ~ is a space. */
  private static void add(List<Cell> cells, String rows, String prefix, Position first) {
    List<Position> positions = List.of(Position.values());
    for (String row : rows.lines().toList()) {
      List<String> words = List.of(row.split(" ", -1));
      for (String word : words.subList(2, words.size())) {
        for (int i = 0; i < words.get(0).length(); i++) {
          Position position = positions.get(positions.indexOf(first) + i);
          String spelling = prefix + word.replace('~', ' ');
          cells.add(new Cell(spelling, position, words.get(0).charAt(i), words.get(1).charAt(i)));
        }
      }
    }
  }
}
