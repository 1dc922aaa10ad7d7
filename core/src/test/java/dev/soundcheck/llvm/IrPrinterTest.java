package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;

import dev.soundcheck.ir.Block;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Detail;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.ValueAttributes;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class IrPrinterTest {
  static final String EVERYTHING =
      """
      target datalayout = "E"

      @flag = external global i8
      declare { i8, i1 } @llvm.sadd.with.overflow.i8(i8, i8)
      declare <2 x i2> @llvm.ucmp.v2i2.v2i8(<2 x i8>, <2 x i8>)
      declare i8 @llvm.abs.i8(i8, i1)
      declare cc99 noundef i8 @"a b"(i8 returned signext, ...) nounwind memory(errnomem: read)
      declare void @llvm.trap()

      define range(i8 -3, 9) i8 @all(i8 noundef %0, <2 x i8> %v) mustprogress {
        %2 = call { i8, i1 } @llvm.sadd.with.overflow.i8(i8 %0, i8 1)
        %o = extractvalue { i8, i1 } %2, 1
        %s = insertvalue { i8, i1 } { i8 undef, i1 true }, i8 %0, 0
        %c = call <2 x i2> @llvm.ucmp.v2i2.v2i8(<2 x i8> %v, <2 x i8> <i8 1, i8 poison>)
        %b = bitcast <2 x i2> %c to i4
        %a = call range(i8 0, -127) i8 @llvm.abs.i8(i8 noundef %0, i1 false)
        switch i4 %b, label %loop [ i4 -1, label %"no way" ], !prof !{!"branch_weights", i32 9, i32 1}
      loop:
        %i = phi i8 [ %a, %1 ], [ %n, %loop ]
        %n = call cc99 i8 (i8, ...) @"a b"(i8 %i, i1 %o) willreturn
        store volatile i8 %n, ptr @flag, align 1
        %t = icmp samesign ult i8 %n, 7
        br i1 %t, label %loop, label %"no way", !llvm.loop !0
      "no way":
        call void @llvm.trap()
        unreachable
      }

      !0 = distinct !{!0, !{!"llvm.loop.mustprogress"}}
      """;

  private static IrFunction edit(
      IrFunction function, Function<Instruction, Stream<Instruction>> edit) {
    return function.withBlocks(
        function.blocks().stream()
            .map(b -> new Block(b.label(), b.instructions().stream().flatMap(edit).toList()))
            .toList());
  }

  @Test
  void printsWhatItReads() throws Exception {
    assertEquals(EVERYTHING, IrPrinter.print(IrReader.function(EVERYTHING)));
    Assembler.assertAccepts(EVERYTHING);
  }

  @Test
  void quotesNumbersThatAreOutOfSequence() throws Exception {
    String text =
        IrPrinter.print(IrReader.function("define i8 @0(i8 %3) { %7 = freeze i8 %3 ret i8 %7 }"));
    assertEquals(
        """
        define i8 @"0"(i8 %"3") {
        "4":
          %"7" = freeze i8 %"3"
          ret i8 %"7"
        }
        """,
        text);
    assertEquals("%7 = freeze i8 %3", IrReader.function(text).instructions().get(0).toString());
    Assembler.assertAccepts(text);
  }

  @Test
  void replacesABodyAndLeavesTheRestAsWritten() {
    IrModule module =
        IrReader.read(
            """
            @g = global i8 0 ; stays
            define dso_local i8 @f(i8* %0, i8 %1) #0 !dbg !1 {
              %3 = add i8 %1, 0
                #dbg_value(i8 %3, !2, !DIExpression(), !3)
              %4 = mul nsw i8 %3, 2, !dbg !3
              %5 = atomicrmw add i8* %0, i8 %3 acquire, !odd !4
                #dbg_value(i8 %5, !2, !DIExpression(), !3)
              ret i8 %4
            }
            define  void @other( ) { ret void }
            """);
    IrFunction function = module.function("f").orElseThrow();
    Operand argument = function.parameters().get(1).register();
    IrFunction edited =
        edit(
            function,
            i ->
                switch (i.name()) {
                  case "3" -> Stream.empty();
                  case "4" ->
                      Stream.of(
                          new Instruction(
                              Opcode.SSHL_SAT,
                              "4",
                              i.type(),
                              List.of(argument, Constant.of(i.type(), 1)),
                              Set.of(),
                              Detail.NONE,
                              Metadata.NONE,
                              i.line()));
                  case "5" -> Stream.of(i.withOperands(List.of(i.operand(0), argument)));
                  default -> Stream.of(i);
                });
    assertEquals(
        """
        @g = global i8 0 ; stays
        define dso_local i8 @f(i8* %0, i8 %1) #0 !dbg !1 {
          %3 = call i8 @llvm.sshl.sat.i8(i8 %1, i8 1), !dbg !3
            #dbg_value(i8 poison, !2, !DIExpression(), !3)
          %4 = atomicrmw add i8* %0, i8 %1 acquire, !odd !4
            #dbg_value(i8 %4, !2, !DIExpression(), !3)
          ret i8 %3
        }
        define  void @other( ) { ret void }

        declare i8 @llvm.sshl.sat.i8(i8, i8)
        """,
        IrPrinter.print(module, List.of(edited)));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {"null(i8 %N)", "undef(i8 %N)", "poison (i8 %N)", "@llvm.made.up(metadata i8 %N)"})
  void aRegisterInUnmodelledTextIsRenumberedToo(String callee) {
    String call = "call void " + callee;
    IrModule module =
        IrReader.read(
            "define void @f(i8 %0) {\n%2 = add i8 %0, 1\n%3 = add i8 %0, 2\n"
                + call.replace("N", "3")
                + "\nret void }");
    IrFunction edited =
        edit(module.functions().get(0), i -> i.name().equals("2") ? Stream.of() : Stream.of(i));
    String text = IrPrinter.print(module, List.of(edited));
    assertEquals(
        List.of("%2 = add i8 %0, 2", call.replace("N", "2")),
        text.lines().skip(1).limit(2).map(String::strip).toList());
  }

  @Test
  void editsFunctionsFullOfWhatIsNotModelled() throws Exception {
    IrModule module = IrReader.read(UnmodelledTest.everyKindOfStatement());
    Instruction added = Instruction.of(Opcode.FREEZE, "99", Type.I1, Constant.poison(Type.I1));
    List<IrFunction> edited = new ArrayList<>();
    for (IrFunction function : module.functions()) {
      Instruction first = function.instructions().get(0);
      Metadata weighted = new Metadata(ValueAttributes.NONE, List.of(1L, 2L), false);
      edited.add(
          edit(
              function,
              i ->
                  i.equals(first)
                      ? Stream.of(added, i)
                      : Stream.of(
                          i.opcode() == Opcode.SELECT && function.name().equals("pk")
                              ? i.withMetadata(weighted)
                                  .withOperands(List.of(i.operand(0), i.operand(2), i.operand(1)))
                              : i)));
    }
    String text = IrPrinter.print(module, edited);
    assertEquals(
        module.functions().size(),
        text.lines().filter(line -> line.endsWith("freeze i1 poison")).count());
    Assembler.assertAccepts(text);
  }
}
