package dev.soundcheck.verify.internal.claim.refinement.calls;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertFalse;
import static org.junit.jupiter.api.Assertions.assertTrue;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import dev.soundcheck.ir.Declaration;
import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Parameter;
import dev.soundcheck.ir.Type;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrPrinter;
import dev.soundcheck.llvm.IrReader;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Compares the definitions with the machine's C library, and with what LLVM infers of them. */
class CLibraryTest {
  private static final int CASES_EACH = 12;

  /**
   * The result, name and arguments of a call. {@code D} is a buffer that holds a string, {@code S}
   * and {@code T} are other strings, {@code C} is a character, {@code N} a length, and {@code B} a
   * base. A {@code sign} is an int of which only that counts, and likewise a {@code truth}.
   */
  private static final List<String> CALLS =
      List.of(
          "ptr memcpy D S N",
          "ptr mempcpy D S N",
          "ptr memccpy D S C N",
          "ptr memmove D S N",
          "void bcopy S D N",
          "ptr memset D C N",
          "void bzero D N",
          "sign memcmp S T N",
          "truth bcmp S T N",
          "ptr memchr S C N",
          "ptr memrchr S C N",
          "i64 strlen S",
          "i64 strnlen S N",
          "sign strcmp S T",
          "sign strncmp S T N",
          "ptr strchr S C",
          "ptr strrchr S C",
          "i64 strspn S T",
          "i64 strcspn S T",
          "ptr strpbrk S T",
          "ptr strstr S T",
          "ptr strcpy D S",
          "ptr stpcpy D S",
          "ptr strncpy D S N",
          "ptr stpncpy D S N",
          "ptr strcat D S",
          "ptr strncat D S N",
          "copy strdup S",
          "copy strndup S N",
          "i32 snprintf D N S",
          "i32 sprintf D S");

  private static final List<String> NUMBERS =
      List.of(" -12", "+0x1F", "017", "19z", "\\09 7", "Zz", "1 2");

  @TempDir Path folder;

  /**
   * Each case runs on constants, so that its loops are unrolled, and on copies, so they are not.
   */
  @Test
  void definitionsAgreeWithTheRealLibrary() throws Exception {
    Random random = new Random(0);
    List<String> cases = new ArrayList<>();
    StringBuilder module = new StringBuilder("@buffer = global [32 x i8] zeroinitializer\n");
    for (String call : CALLS) {
      for (int i = 0; i < CASES_EACH; i++) {
        String s = text(random);
        String t = random.nextBoolean() ? text(random) : s.substring(s.length() / 2);
        add(module, cases, call, s, t, i % 2 == 0, random);
      }
    }
    for (String number : NUMBERS) {
      add(module, cases, "i64 strtol S D B", number, "", true, random);
    }
    Stream.concat(CALLS.stream(), Stream.of("i64 strtol S D B"))
        .forEach(call -> module.append(declaration(call.split(" ", -1))));
    List<IrFunction> real = IrReader.read(module.toString()).functions();
    assertEquals(cases.size(), real.size());
    List<IrFunction> defined = new ArrayList<>();
    for (IrFunction function : real) {
      CLibrary library = CLibrary.of(function).orElseThrow();
      LibraryLowering lowering = new LibraryLowering(library, function, function, true);
      defined.add(lowering.lower(function));
      assertFalse(lowering.inlined().isEmpty(), cases.get(defined.size() - 1));
    }
    List<String> expected = outputs(real);
    List<String> actual = outputs(defined);
    assertEquals(cases.size(), expected.size());
    for (int i = 0; i < cases.size(); i++) {
      assertEquals(expected.get(i), actual.get(i), cases.get(i));
    }
  }

  @Test
  void headersHaveAllThatLlvmInfers() throws Exception {
    IrModule ours = IrReader.read(CLibrary.text(64));
    List<Declaration> headers =
        Stream.concat(
                ours.functions().stream().map(IrFunction::declaration),
                Stream.of(
                        "putchar puts printf fputc putc fputs fwrite fprintf sprintf snprintf"
                            .split(" ", -1))
                    .map(name -> ours.declaration(name).orElseThrow()))
            .filter(header -> !header.name().startsWith(CLibrary.HELPER))
            .toList();
    StringBuilder bare = new StringBuilder("target triple = \"x86_64-pc-linux-gnu\"\n");
    StringBuilder calls = new StringBuilder();
    for (Declaration header : headers) {
      List<Type> types = header.parameters().stream().map(Parameter::type).toList();
      String parameters = join(types.stream(), "") + (header.variadic() ? ", ..." : "");
      bare.append("declare %s @%s(%s)\n".formatted(header.returnType(), header.name(), parameters));
      calls.append(
          "call %s (%s) @%s(%s)\n"
              .formatted(
                  header.returnType(), parameters, header.name(), join(types.stream(), " poison")));
    }
    String inferred =
        run(
            bare + "define void @f() {\n" + calls + "ret void\n}",
            "opt-22",
            "-passes=inferattrs",
            "-S");
    assertTrue(inferred.contains("captures(none)"), inferred);
    List<Instruction> made = IrReader.function(inferred).instructions();
    for (int i = 0; i < headers.size(); i++) {
      assertEquals(Opcode.CALL, made.get(i).opcode());
      assertTrue(
          CLibrary.fits(made.get(i), headers.get(i)), made.get(i).call().callee().toString());
    }
  }

  private static String join(Stream<?> parts, String suffix) {
    return parts.map(part -> part + suffix).collect(Collectors.joining(", "));
  }

  private static String text(Random random) {
    StringBuilder text = new StringBuilder();
    random.ints(random.nextInt(6), 0, 3).forEach(i -> text.append("ab~".charAt(i)));
    return text.toString();
  }

  /** Each string has ten bytes, with others after its null character. A tilde is byte 0x80. */
  private static String global(String name, String kind, String text) {
    int length = text.replace("\\09", " ").length();
    return "@%s = %s [10 x i8] c\"%s\\00%s\"\n"
        .formatted(name, kind, text.replace("~", "\\80"), "b".repeat(9 - length));
  }

  private static String declaration(String[] words) {
    return "declare %s @%s(%s)\n".formatted(resultType(words[0]), words[1], parameters(words));
  }

  private static String parameters(String[] words) {
    return join(Stream.of(words).skip(2).map(CLibraryTest::argumentType), "")
        + (words[1].endsWith("printf") ? ", ..." : "");
  }

  private static String argumentType(String letter) {
    return letter.equals("N") ? "i64" : "CB".contains(letter) ? "i32" : "ptr";
  }

  private static String resultType(String word) {
    return word.equals("copy") ? "ptr" : word.matches("sign|truth") ? "i32" : word;
  }

  /** Adds a function that makes one call, and gives its result as an i64. */
  private static void add(
      StringBuilder module,
      List<String> cases,
      String call,
      String s,
      String t,
      boolean constant,
      Random random) {
    String[] words = call.split(" ", -1);
    int id = cases.size();
    module.append(global("s" + id, "constant", s)).append(global("t" + id, "constant", t));
    boolean hides = !constant && !words[1].endsWith("printf");
    List<String> arguments = new ArrayList<>();
    for (String letter : List.of(words).subList(2, words.length)) {
      Object value =
          switch (letter) {
            case "D" -> "@buffer";
            case "S" -> hides ? "%s" : "@s" + id;
            case "T" -> hides ? "%t" : "@t" + id;
            case "C" -> List.of(0, 97, 98, 128, -128, 256 + 97).get(random.nextInt(6));
            case "B" -> s.matches(".*[zZ]") ? 36 : 0;
            default -> hides ? "%n" : random.nextInt(9);
          };
      arguments.add(argumentType(letter) + " " + value);
    }
    String result =
        switch (words[0]) {
          case "void" -> "%r = add i64 0, 0";
          case "i64" -> "%r = add i64 %v, 0";
          case "i32" -> "%r = sext i32 %v to i64";
          case "sign" -> "%r = call i64 @llvm.scmp.i64.i32(i32 %v, i32 0)";
          case "truth" -> "%r = call i64 @llvm.ucmp.i64.i32(i32 %v, i32 0)";
          case "copy" -> "%x = call ptr @strcpy(ptr @buffer, ptr %v)\n%r = add i64 0, 0";
          default -> offset(arguments.get(0));
        };
    int length = random.nextInt(9);
    cases.add("%s%s with S = %s, T = %s, n = %d".formatted(words[1], arguments, s, t, length));
    module.append(
        """
        define i64 @case%d() {
          %%s = freeze ptr @s%1$d
          %%t = freeze ptr @t%1$d
          %%n = freeze i64 %d
          %scall %s (%s) @%s(%s)
          %s
          %s
          ret i64 %%r
        }
        """
            .formatted(
                id,
                length,
                words[0].equals("void") ? "" : "%v = ",
                resultType(words[0]),
                parameters(words),
                words[1],
                String.join(", ", arguments),
                result,
                words[1].equals("strtol") ? endAsOffset(id) : ""));
  }

  private static String offset(String base) {
    return """
        %%a = ptrtoint ptr %%v to i64
        %%b = ptrtoint %s to i64
        %%d = sub i64 %%a, %%b
        %%null = icmp eq i64 %%a, 0
        %%r = select i1 %%null, i64 -1, i64 %%d"""
        .formatted(base);
  }

  private static String endAsOffset(int id) {
    return """
        %%end = load i64, ptr @buffer, align 1
        %%start = ptrtoint ptr @s%d to i64
        %%used = sub i64 %%end, %%start
        store i64 %%used, ptr @buffer, align 1"""
        .formatted(id);
  }

  /** Returns a line for each function, with its result and what it leaves in the buffer. */
  private List<String> outputs(List<IrFunction> functions) throws Exception {
    StringBuilder main =
        new StringBuilder(
            """
            @format = constant [13 x i8] c"%lx %lx %lx\\0A\\00"
            declare i32 @printf(ptr, ...)
            define void @show(ptr %case) {
              store [16 x i8] c"xy\\00zzzzzzzzzzzzz", ptr @buffer
              %result = call i64 %case()
              %low = load i64, ptr @buffer, align 1
              %high = load i64, ptr getelementptr (i8, ptr @buffer, i64 8), align 1
              call i32 (ptr, ...) @printf(ptr @format, i64 %result, i64 %low, i64 %high)
              ret void
            }
            define i32 @main() {
            """);
    functions.forEach(each -> main.append("call void @show(ptr @" + each.name() + ")\n"));
    // The check for overlap has no effect on these arguments, and lli does not know it.
    String module =
        IrPrinter.print(functions).replaceAll("(?m)^.*@llvm.soundcheck.disjoint.*$", "");
    return run(module + main + "ret i32 0\n}", "lli-22", "-O0").lines().toList();
  }

  /** Skips the test if the tool is not installed. */
  private String run(String module, String... command) throws Exception {
    Path input = Files.writeString(folder.resolve("input.ll"), module);
    Path output = folder.resolve("output");
    ProcessBuilder builder =
        new ProcessBuilder(command)
            .redirectInput(input.toFile())
            .redirectOutput(output.toFile())
            .redirectErrorStream(true);
    int status;
    try {
      status = builder.start().waitFor();
    } catch (IOException missing) {
      assumeTrue(false, command[0] + " is not installed");
      throw missing;
    }
    assertEquals(0, status, Files.readString(output));
    return Files.readString(output);
  }
}
