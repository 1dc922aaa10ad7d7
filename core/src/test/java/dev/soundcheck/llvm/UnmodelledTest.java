package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.text.SourceText;
import java.io.IOException;
import java.io.InputStream;
import java.util.List;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What could change the meaning must be named, never skipped. */
class UnmodelledTest {
  private static final String CONTEXT =
      """
      @global = global i8 0
      @alias = alias i8, ptr @global
      @outside = externally_initialized global i8 0
      @absolute = external global i8, !absolute_symbol !{i64 0, i64 256}
      @table = constant ptr dso_local_equivalent @g
      declare i8 @g(i8)
      declare fastcc i8 @fast(i8)
      declare i8 @twice(i8) returns_twice
      declare i8 @later(i8) #0
      declare i8 @keyed(i8) "made-up"
      declare extern_weak i8 @weak(i8)
      declare i8 @abs(i8)
      define i8 @defined(i8 %x) { ret i8 %x }
      attributes #0 = { nounwind from_the_future }
      """;

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %r = alloca i8, addrspace(5)                           | an alloca in another address space
          %r = alloca swifterror ptr                             | an alloca that is swifterror
          %r = alloca [9223372036854775807 x i64]                | a type of 2^63 bits or more
          %r = freeze [1025 x i8] zeroinitializer                | the type [1025 x i8]
          %r = freeze [18446744073709551615 x i8] poison | the type [18446744073709551615 x i8]
          %r = load atomic i8, ptr @global acquire, align 1 | an atomic load
          %r = load i8, ptr @alias                               | the alias global @alias
          %r = load i8, ptr @outside                             | the externally_initialized global @outside
          %r = load i8, ptr @absolute                            | the absolute symbol @absolute
          %r = load i8, ptr @table                               | the initializer of @table
          %r = load x86_fp80, ptr @global                        | x86_fp80 in memory
          call void @llvm.lifetime.start.p0(ptr @global)         | a lifetime marker on what is no alloca
          %r = icmp eq ptr addrspace(1) null, null               | icmp with the type ptr addrspace(1)
          %r = getelementptr <8 x i1>, ptr null, i8 0, i8 1      | getelementptr into <8 x i1>
          %r = add <vscale x 2 x i8> undef, undef | add with the type <vscale x 2 x i8>
          %r = freeze <2 x ptr> <ptr @global, ptr undef>         | undef in a constant that holds an address
          %r = add i8 %x, add nsw (i8 127, i8 1) | the constant add nsw (i8 127, i8 1)
          %r = add i8 %x, xor (i8 undef, i8 1) | the constant xor (i8 undef, i8 1)
          %r = add i8 %x, 1, !made.up !{} | the metadata !made.up
          %r = add i8 %x, 1, !noundef !{} | the metadata !noundef
          %r = call i8 @global(i8 %x) | a call through @global
          %r = call i8 asm "nop", "=r"() | inline assembly
          %r = musttail call i8 @g(i8 %x) | musttail
          %r = call i8 @g(i8 %x) [ "deopt"(i8 %x) ] | an operand bundle
          %r = call i8 @g(i8 %x) convergent | the attribute convergent
          %r = call i8 @fast(i8 %x) | a call whose convention differs from that of @fast
          %r = call i8 @twice(i8 %x) | the attribute returns_twice
          %r = call i8 @later(i8 %x) | the attribute from_the_future
          %r = call i8 @keyed(i8 %x) | the attribute "made-up"
          %r = call i8 @weak(i8 %x) | a call to an extern_weak function
          %r = call i8 @abs(i8 %x) | the C function abs with this type or target
          %r = call i8 @llvm.smul.fix.i8(i8 %x, i8 %x, i32 1) | the intrinsic @llvm.smul.fix.i8
          %r = call i8 @llvm.ctpop.i8(i8 %x) noreturn | noreturn on llvm.ctpop
          call void @llvm.assume(i1 true) [ "made-up"(i8 %x) ]   | an operand bundle
          %r = add i65537 1, 1 | i65537, over the limit of 65536 bits, or for a vector 4096 lanes and 262144 bits,
          %r = freeze <5 x i65536> undef | <5 x i65536>, over the limit of 65536 bits, or for a vector 4096 lanes and 262144 bits,
          %r = freeze <4097 x i8> undef | <4097 x i8>, over the limit of 65536 bits, or for a vector 4096 lanes and 262144 bits,
          """)
  void namesTheConstructAndItsLine(String statement, String construct) {
    IrModule module =
        IrReader.read("define i8 @f(i8 %x) {\n" + statement + "\nret i8 %x\n}\n" + CONTEXT);
    assertEquals(
        Optional.of(new Unmodelled(construct, 2)), module.function("f").orElseThrow().unmodelled());
    assertEquals(Optional.empty(), module.function("defined").orElseThrow().unmodelled());
  }

  static String everyKindOfStatement() throws IOException {
    try (InputStream in = UnmodelledTest.class.getResourceAsStream("unmodelled.ll")) {
      return SourceText.read(in, "unmodelled.ll").text();
    }
  }

  @Test
  void readsEveryKindOfStatement() throws Exception {
    IrModule module = IrReader.read(everyKindOfStatement());
    assertEquals(List.of(), module.errors());
    assertEquals(
        List.of("res", "pk", "pk2"),
        module.functions().stream()
            .filter(f -> f.unmodelled().isEmpty())
            .map(IrFunction::name)
            .toList());
    Assembler.assertAccepts(everyKindOfStatement());
  }

  @Test
  void namedTypesCannotMakeAStructHuge() {
    StringBuilder text = new StringBuilder("%t0 = type { i8 }\n");
    for (int i = 0; i < 60; i++) {
      text.append("%t" + (i + 1) + " = type { %t" + i + ", %t" + i + " }\n");
    }
    IrFunction function = IrReader.function(text + "define %t60 @f() { ret %t60 zeroinitializer }");
    assertEquals("the type %t60", function.unmodelled().orElseThrow().construct());
  }
}
