package dev.soundcheck.llvm;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Type;
import java.util.Optional;
import java.util.Set;

/** The spellings of calling conventions, and what LLVM's verifier demands of their functions. */
final class CallingConventions {
  /** Each name follows the number that {@code cc N} gives it. */
  private static final String NUMBERED =
      " 0 ccc 8 fastcc 9 coldcc 10 ghccc 13 anyregcc 14 preserve_mostcc 15 preserve_allcc"
          + " 16 swiftcc 17 cxx_fast_tlscc 18 tailcc 19 cfguard_checkcc 20 swifttailcc"
          + " 21 preserve_nonecc 64 x86_stdcallcc 65 x86_fastcallcc 66 arm_apcscc 67 arm_aapcscc"
          + " 68 arm_aapcs_vfpcc 69 msp430_intrcc 70 x86_thiscallcc 71 ptx_kernel 72 ptx_device"
          + " 75 spir_func 76 spir_kernel 77 intel_ocl_bicc 78 x86_64_sysvcc 79 win64cc"
          + " 80 x86_vectorcallcc 81 hhvmcc 82 hhvm_ccc 83 x86_intrcc 84 avr_intrcc"
          + " 85 avr_signalcc 87 amdgpu_vs 88 amdgpu_gs 89 amdgpu_ps 90 amdgpu_cs 91 amdgpu_kernel"
          + " 92 x86_regcallcc 93 amdgpu_hs 95 amdgpu_ls 96 amdgpu_es 97 aarch64_vector_pcs"
          + " 98 aarch64_sve_vector_pcs 100 amdgpu_gfx 102 aarch64_sme_preservemost_from_x0"
          + " 103 aarch64_sme_preservemost_from_x2 104 amdgpu_cs_chain"
          + " 105 amdgpu_cs_chain_preserve 106 m68k_rtdcc 107 graalcc 110 riscv_vector_cc"
          + " 111 aarch64_sme_preservemost_from_x1 124 amdgpu_gfx_whole_wave"
          + " 125 cheriot_compartmentcallcc 126 cheriot_compartmentcalleecc"
          + " 127 cheriot_librarycallcc ";

  private static final int FIRST_RISCV_VLS = 112;
  private static final int LAST_RISCV_VLS = 123;

  private static final Set<String> WITHOUT_RESULT =
      Keywords.words("amdgpu_kernel spir_kernel amdgpu_cs_chain amdgpu_cs_chain_preserve");

  private static final Set<String> WITHOUT_VARARGS =
      Keywords.words(
          "fastcc coldcc intel_ocl_bicc ptx_kernel ptx_device amdgpu_vs amdgpu_hs amdgpu_gs"
              + " amdgpu_ps amdgpu_cs amdgpu_gfx_whole_wave");

  private static final Set<String> NOT_CALLABLE =
      Keywords.words(
          "amdgpu_vs amdgpu_hs amdgpu_gs amdgpu_ps amdgpu_cs amdgpu_ls amdgpu_es"
              + " amdgpu_gfx_whole_wave");

  private CallingConventions() {}

  /** Returns whether {@code word} starts a calling convention of LLVM 13 to 22. */
  static boolean startsWith(String word) {
    return word.startsWith("cc")
        ? word.length() == 2 || word.equals("ccc") || Lexer.isNumber(word.substring(2))
        : word.equals("riscv_vls_cc")
            || word.equals("webkit_jscc")
            || (word.length() > 4 && NUMBERED.contains(" " + word + " "));
  }

  /** Returns whether the first release took {@code word} for a convention, and so printed it. */
  static boolean looksLikeOne(String word) {
    return word.matches(".*cc|(amdgpu|ptx|spir|aarch64|riscv|intel)_\\w+");
  }

  /** Returns one spelling for each convention, which for C's is the empty string. */
  static String canonical(String written) {
    String name = written.equals("riscv_vls_cc") ? "riscv_vls_cc(128)" : written;
    if (written.matches("cc\\d{1,9}")) {
      int number = Integer.parseInt(written.substring(2));
      int at = NUMBERED.indexOf(" " + number + " ");
      if (number >= FIRST_RISCV_VLS && number <= LAST_RISCV_VLS) {
        name = "riscv_vls_cc(" + (32 << (number - FIRST_RISCV_VLS)) + ")";
      } else {
        name = at < 0 ? "cc" + number : NUMBERED.substring(at + 1).split(" ", 3)[1];
      }
    }
    return name.equals("ccc") ? "" : name;
  }

  static boolean isCallable(String convention) {
    return !NOT_CALLABLE.contains(convention) && !WITHOUT_RESULT.contains(convention);
  }

  /** Returns why a function cannot have its convention, if it cannot. */
  static Optional<String> violation(Declaration function) {
    String convention = function.attributes().convention();
    boolean returnsNothing = WITHOUT_RESULT.contains(convention);
    Type first = function.parameters().isEmpty() ? Type.VOID : function.parameters().get(0).type();
    String demand = null;
    if (returnsNothing && !function.returnType().equals(Type.VOID)) {
      demand = "must return void";
    } else if (function.variadic() && (returnsNothing || WITHOUT_VARARGS.contains(convention))) {
      demand = "cannot be variadic";
    } else if (convention.equals("x86_intrcc") && !first.equals(Type.VOID) && first.isModelled()) {
      demand = "takes a byval pointer first";
    } else if (convention.equals("amdgpu_gfx_whole_wave") && !first.equals(Type.I1)) {
      demand = "takes an i1 first";
    }
    return Optional.ofNullable(demand).map(text -> "a function of " + convention + " " + text);
  }
}
