package dev.soundcheck.llvm;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertNotEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.Global;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.Unmodelled;
import dev.soundcheck.ir.internal.AliasMetadata;
import dev.soundcheck.ir.internal.MemoryCall;
import dev.soundcheck.ir.internal.Pointers;
import dev.soundcheck.text.InputException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Memory reads into the forms that the IR promises, and prints back with the same meaning. */
class MemoryReaderTest {
  private static final String CONTEXT =
      """
      %pair = type <{ i8, [2 x ptr] }>
      @text = private unnamed_addr constant [3 x i8] c"a\\FF\\00"
      @table = constant { ptr, ptr } { ptr @text, ptr @defined }, align 16
      @counter = global ptr @unreached
      @unreached = global i8 1
      @big = constant [2000 x i8] zeroinitializer
      @own = thread_local(initialexec) global i32 0
      declare void @take(ptr)
      declare ptr @malloc(i64)
      declare ptr @calloc(i32, i32)
      declare ptr @reallocf(ptr, i64)
      declare void @free(ptr)
      declare ptr @_Znwm(i64) nobuiltin
      declare ptr @pool(i64, i64) allockind("alloc,zeroed") allocsize(1) "alloc-family"="pool"
      define void @defined() unnamed_addr nounwind align 8 { ret void }
      """;

  /** Statements as written, and after the bar as printed if that differs. */
  private static final String STATEMENTS =
      """
      %r = alloca %pair, i64 %n, align 8 | %r = alloca <{ i8, [2 x ptr] }>, i64 %n, align 8
      %r = getelementptr inbounds nusw nuw i8, ptr %p, i64 1 | %r = getelementptr inbounds nuw i8, ptr %p, i64 1
      %r = getelementptr { i8, [9999 x i8] }, ptr %p, i64 0, i32 1, <2 x i8> <i8 1, i8 2>
      %r = load i8*, i8** %p, !nonnull !{}, !align !{i64 8} | %r = load ptr, ptr %p, !align !{i64 8}, !nonnull !{}
      %r = load ptr, ptr @table, !dereferenceable !{i64 4}, !invariant.load !{}
      %r = load i8, i8* bitcast ([2000 x i8]* @big to i8*) | %r = load i8, ptr @big
      store volatile [2 x ptr] [ptr null, ptr getelementptr inbounds (i8, ptr @text, i64 1)], ptr %p
      %r = add i64 %n, sub (i64 ptrtoint (ptr @text to i64), i64 1)
      %r = icmp ult ptr %p, inttoptr (i64 4 to ptr)
      %r = ptrtoaddr ptr %p to i64
      %r = extractvalue [2 x <{ i8 }>] [<{ i8 }> <{ i8 1 }>, <{ i8 }> poison], 1, 0
      %r = call ptr @llvm.ptrmask.p0.i64(ptr %p, i64 -8)
      %r = call align 4 ptr @llvm.threadlocal.address.p0(ptr @own) | %r = bitcast ptr @own to ptr
      %r = tail call fastcc i8 %p(ptr byval(i16) %a, i64 %n)
      call void (i8, ...) %p(i8 1, ptr %p)
      call void @llvm.assume(i1 true) [ "align"(ptr %p, i64 8), "cold"(), "nonnull"(ptr %a) ]
      call void @llvm.lifetime.start.p0i8(i64 4, i8* %a) | call void @llvm.lifetime.start.p0(ptr %a)
      call void @llvm.memcpy.p0.p0.i64(ptr align 2 %p, ptr %a, i64 %n, i1 false)
      %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true) | %r = call i64 @llvm.objectsize.i64.p0(ptr %p, i1 true, i1 false, i1 false)
      %r = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr %p, i32 2, <1 x i1> poison, <1 x i8> undef) | %r = call <1 x i8> @llvm.masked.load.v1i8.p0(ptr align 2 %p, <1 x i1> poison, <1 x i8> undef)
      %r = call ptr @pool(i64 1, i64 %n) builtin
      """;

  private static IrFunction read(String statements) {
    return IrReader.read(
            "define void @f(ptr %p, i64 %n) {\n%a = alloca i32\n"
                + statements
                + "\nret void\n}\n"
                + CONTEXT)
        .function("f")
        .orElseThrow();
  }

  private static List<String> doubts(String statements) {
    return read(statements).doubts().stream().map(Unmodelled::construct).toList();
  }

  @Test
  void printsWhatItReads() throws Exception {
    List<IrFunction> all = new ArrayList<>();
    for (String row : STATEMENTS.lines().toList()) {
      String[] forms = row.split(" \\| ", -1);
      IrFunction function = read(forms[0]);
      assertEquals(Optional.empty(), function.unmodelled(), row);
      assertEquals(forms[forms.length - 1], function.instructions().get(1).toString());
      String printed = IrPrinter.print(function);
      assertEquals(printed, IrPrinter.print(IrReader.function(printed)));
      all.add(function.withDeclaration(function.declaration().withName("f" + all.size())));
    }
    Assembler.assertAccepts(IrPrinter.print(all));
  }

  @Test
  void followsOnlyTheInitializersOfConstants() {
    Map<String, Global> globals = read("store ptr @table, ptr @counter").globals();
    assertEquals(Set.of("counter", "defined", "table", "text"), globals.keySet());
    assertEquals(
        Optional.of(IrReader.constant("[3 x i8] [97, 255, 0]")), globals.get("text").initializer());
    assertTrue(globals.get("counter").isDefinitive());
  }

  @Test
  void keepsTailOnlyWhereThereIsAStack() {
    IrFunction function =
        IrReader.function(
            "declare void @g() define void @f() { %alloca = add i8 1, 1\n tail call void @g()\n ret void }");
    assertEquals("call void @g()", function.instructions().get(1).toString());
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          %r = call ptr @malloc(i64 %n)                 | ALLOCATE malloc
          %r = call ptr @malloc(i64 %n) nobuiltin       | none
          %r = call ptr @malloc(i32 1)                  | none
          %r = call ptr @calloc(i32 1, i32 1)           | none
          %r = call ptr @_Znwm(i64 %n)                  | none
          %r = call ptr @_Znwm(i64 %n) builtin          | ALLOCATE _Znwm
          %r = call ptr @pool(i64 1, i64 %n)            | ALLOCATE pool
          call void @free(ptr %p)                       | FREE malloc
          call void @take(ptr %p)                       | none
          """)
  void knowsAllocators(String statement, String expected) {
    Instruction call = read(statement).instructions().get(1);
    assertEquals(
        expected,
        MemoryCall.of(call).map(kind -> kind + " " + MemoryCall.family(call)).orElse("none"));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '|',
      textBlock =
          """
          call void @defined()                            | a call to the defined function @defined
          %r = load i8, ptr @missing                      | the undeclared global @missing
          %r = call ptr @reallocf(ptr %p, i64 %n)         | what LLVM knows of the allocation function @reallocf
          """)
  void doubts(String statement, String construct) {
    assertEquals(List.of(construct), doubts(statement));
  }

  @Test
  void aPromiseThatMovesPastAWriteIsAnotherDoubt() {
    String load = "%r = load i8, ptr %p, !invariant.group !{}\n";
    String store = "store i8 0, ptr %p\n";
    assertNotEquals(doubts(load + store), doubts(store + load));
  }

  @Test
  void aScopeThatALoopDeclaresIsOnlyADoubt() {
    String body =
        """
        br label %loop
        loop:
        call void @llvm.experimental.noalias.scope.decl(metadata !{!{!"s", !{!"d"}}})
        store i8 0, ptr %p, !noalias !{!{!"s", !{!"d"}}}
        br i1 true, label %end, label %NEXT
        end:""";
    for (String next : List.of("loop", "end")) {
      IrFunction function = read(body.replace("NEXT", next));
      assertEquals(
          next.equals("end"), function.instructions().stream().anyMatch(AliasMetadata::occursOn));
      assertEquals(next.equals("end"), function.doubts().isEmpty());
    }
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "%r = getelementptr { i8 }, ptr %p, i64 0, i32 1",
        "%r = getelementptr i8, ptr %p, i64 0, i64 0",
        "%r = getelementptr i8, <2 x ptr> poison, <3 x i8> poison",
        "%r = bitcast ptr %p to i88",
        "%r = add ptr %p, %p",
        "%r = load i8, ptr %p, !nonnull !{}",
        "store [2 x i8] c\"a\", ptr %p",
        "call void @take(ptr align 3 %p)",
        "call void @take(ptr dereferenceable(0) %p)",
        "call void @take(ptr readonly writeonly %p)",
        "call void @take(ptr zeroext %p)",
        "call void @take(ptr captures(all) %p)",
        "call void @take(ptr initializes((0, 4), (4, 8)) %p)"
      })
  void refusesWhatLlvmDoes(String statement) {
    assertThrows(InputException.class, () -> read(statement));
  }

  @ParameterizedTest
  @ValueSource(
      strings = {
        "target triple = \"made-up\"",
        "target datalayout = \"p:128:64\"",
        "target datalayout = \"p:128:128:128:64\""
      })
  void memoryNeedsALayoutOfPlainPointers(String target) {
    assertTrue(
        IrReader.function(target + " define ptr @f(ptr %p) { ret ptr %p }")
            .unmodelled()
            .isPresent());
    assertTrue(IrReader.function(target + " define i8 @f() { ret i8 0 }").unmodelled().isEmpty());
  }

  @Test
  void aPointerOfARunReadsBack() {
    Constant pointer = new Constant(Type.POINTER, List.of(Pointers.of(0, 2, 0x1004)));
    assertEquals("ptr(2, 0x1004)", pointer.toString());
    assertEquals(pointer, IrReader.constant(pointer.toString(), Type.POINTER));
    assertEquals(pointer, IrReader.constant("ptr " + pointer));
  }
}
