package dev.soundcheck.suites.internal.shipped;

import dev.soundcheck.generators.Generator;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.LibraryFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.DataLayout;
import dev.soundcheck.llvm.IrModule;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.check.ModulePair;
import dev.soundcheck.runner.internal.opt.Opt;
import dev.soundcheck.runner.internal.opt.OptResult;
import dev.soundcheck.suites.internal.Property;
import dev.soundcheck.suites.internal.Suite;
import dev.soundcheck.suites.internal.Trial;
import dev.soundcheck.suites.internal.shipped.LangRefTable.Cell;
import dev.soundcheck.suites.internal.shipped.LangRefTable.Position;
import dev.soundcheck.text.InputException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.stream.Stream;

/** The reader and the call model against the LangRef, and against LLVM's parser and verifier. */
final class ReaderSuite implements Suite {
  private static final String OPT = "opt-22";
  private static final List<Cell> CELLS = LangRefTable.cells();

  private static final List<String> TRIPLES =
      List.of(
          ("x86_64-unknown-linux-gnu x86_64-linux-android x86_64-unknown-freebsd13 x86_64"
                  + " x86_64-pc-windows-msvc x86_64-pc-windows-cygnus x86_64-scei-ps4"
                  + " i686-pc-linux-gnu arm64-apple-ios arm64-apple-macosx14 aarch64-none-elf"
                  + " aarch64_be-unknown-linux-gnu armv7-none-eabi armebv7r-none-eabi"
                  + " armv7eb-none-eabi thumbebv7m-none-eabi mips-unknown-linux-gnu mipsel mips64"
                  + " mipsisa64r6 mipsn32el powerpc powerpc64le-unknown-linux-gnu ppc64 s390x sparc"
                  + " sparcel sparcv9 bpfeb bpf_be bpfel lanai m68k riscv32 riscv64 riscv64be"
                  + " wasm32-unknown-wasi amdgcn-amd-amdhsa r600 nvptx64-nvidia-cuda hexagon")
              .split(" ", -1));

  private static final List<String> C_FUNCTIONS =
      List.of("abs", "labs", "ffs", "ffsl", "fls", "flsl", "isascii", "isdigit", "toascii");

  /** Two modules that define {@code @f}. */
  private record Texts(String source, String target) {
    @Override
    public String toString() {
      return source + "; =>\n" + target;
    }
  }

  @Override
  public String name() {
    return "reader";
  }

  @Override
  public String description() {
    return "attributes, metadata, linkage, conventions and triples mean what they do to LLVM";
  }

  @Override
  public Optional<String> obstacle() {
    return LlvmSuite.missing(OPT);
  }

  @Override
  public List<Property<?>> properties(String flaw) {
    return List.of(
        Property.exhaustive("one-sided", CELLS::stream).check(ReaderSuite::oneSided),
        Property.exhaustive("table-is-llvm", ReaderSuite::shuffledCells)
            .cases(Long.MAX_VALUE, 60)
            .check(ReaderSuite::isValidAsInLlvm),
        Property.sampled("reprint", (Generator<Texts>) ReaderSuite::texts)
            .cases(300, 60)
            .expecting("rejected", "P", "U")
            .check(ReaderSuite::reprint),
        Property.exhaustive("targets", TRIPLES::stream).check(ReaderSuite::target));
  }

  private static void oneSided(Cell cell, Trial trial) {
    String plain = LangRefTable.module(Map.of(cell.position(), ""));
    String expected = "" + cell.gained() + cell.dropped();
    String found = "" + verdict(plain, cell.module(), trial) + verdict(cell.module(), plain, trial);
    if (!found.equals(expected)) {
      trial.fail("gaining and dropping " + cell + " gives " + found + ", not " + expected);
    }
  }

  /** The order is fixed, but mixed, so that a short run meets each group. */
  private static Stream<Cell> shuffledCells() {
    List<Cell> cells = new ArrayList<>(CELLS);
    Collections.shuffle(cells, new Random(0));
    return cells.stream();
  }

  /** What is unsupported need not be valid, since the reader does not look into it. */
  private static void isValidAsInLlvm(Cell cell, Trial trial) {
    boolean valid = print(cell.module(), trial).isPresent();
    if (valid ? cell.gained() == 'E' : cell.gained() != 'E' && cell.dropped() != 'U') {
      trial.fail(OPT + (valid ? " accepts " : " rejects ") + cell);
    }
  }

  /** Both sides share most of their spellings, and each has up to two of its own. */
  private static Texts texts(Random random) {
    Map<Position, String> shared = new EnumMap<>(Position.class);
    shared.put(Position.TRIPLE, tripleLine(TRIPLES.get(random.nextInt(TRIPLES.size()))));
    if (random.nextInt(5) == 0) {
      shared.put(Position.POINTER_PARAMETER, "");
    }
    fill(shared, random.nextInt(6), random);
    List<String> sides = new ArrayList<>();
    for (int side = 0; side < 2; side++) {
      Map<Position, String> own = new EnumMap<>(shared);
      fill(own, random.nextInt(3), random);
      sides.add(LangRefTable.module(own));
    }
    return new Texts(sides.get(0), sides.get(1));
  }

  /** Spellings pile up where LLVM takes a list. Most are valid and modelled by themselves. */
  private static void fill(Map<Position, String> holes, int count, Random random) {
    for (int added = 0; added < count; ) {
      Cell cell = CELLS.get(random.nextInt(CELLS.size()));
      boolean fits =
          cell.position().isOnPointers() == holes.containsKey(Position.POINTER_PARAMETER);
      if (fits && (cell.dropped() == 'P' || random.nextInt(8) == 0)) {
        boolean list =
            cell.position().compareTo(Position.LINKAGE) < 0 || cell.position().isOnPointers();
        holes.merge(
            cell.position(), cell.spelling(), (old, more) -> list ? old + " " + more : more);
        added++;
      }
    }
  }

  private static void reprint(Texts texts, Trial trial) {
    char written = verdict(texts.source(), texts.target(), trial);
    Optional<String> source = print(texts.source(), trial);
    Optional<String> target = print(texts.target(), trial);
    if (source.isPresent() && target.isPresent()) {
      char printed = verdict(source.get(), target.get(), trial);
      trial.saw(String.valueOf(written));
      if (written != printed || written == 'E') {
        trial.fail("valid IR gets " + written + " as written, and " + printed + " as reprinted");
      }
      return;
    }
    trial.saw("rejected");
    Optional<IrModule> invalid = read(source.isEmpty() ? texts.source() : texts.target());
    if (invalid.isPresent() && invalid.get().functions().get(0).unmodelled().isEmpty()) {
      trial.fail(OPT + " rejects a function that is read as valid and modelled");
    }
  }

  /** The reader knows of a triple what opt does: its data layout, and its C library. */
  private static void target(String triple, Trial trial) {
    StringBuilder text = new StringBuilder(tripleLine(triple));
    for (String name : C_FUNCTIONS) {
      text.append(
          "declare i32 @N(i32)\ndefine i32 @N.user(i32 %x) {\n%r = call i32 @N(i32 %x)\nret i32 %r }\n"
              .replace("N", name));
    }
    OptResult result = new Opt(OPT).transform(text.toString(), "instcombine");
    if (!result.succeeded()) {
      trial.undecided(result.problem());
      return;
    }
    List<IrFunction> before = IrReader.read(text.toString()).functions();
    List<IrFunction> after = IrReader.read(result.out()).functions();
    for (int i = 0; i < before.size(); i++) {
      boolean known = LibraryFunction.calledBy(before.get(i).instructions().get(0)).isPresent();
      if (known == result.out().contains("call i32 @" + C_FUNCTIONS.get(i) + "(")) {
        trial.fail(OPT + (known ? " keeps " : " folds ") + C_FUNCTIONS.get(i) + " on " + triple);
      }
    }
    DataLayout printed = DataLayout.of(after.get(0)).orElseThrow();
    if (before.get(0).bigEndian() != printed.isBigEndian()
        || !measures(DataLayout.of(before.get(0)).orElse(printed)).equals(measures(printed))) {
      trial.fail(triple + " has the data layout " + after.get(0).dataLayout());
    }
  }

  private static List<Long> measures(DataLayout layout) {
    List<Type> types = new ArrayList<>(Type.Floating.ALL);
    types.addAll(List.of(Type.POINTER, new Type.Vector(4, 32), new Type.Struct(List.of(Type.I1))));
    Stream.of(1, 8, 16, 32, 64, 128).map(Type.Int::new).forEach(types::add);
    return types.stream()
        .flatMap(t -> Stream.of(layout.allocSize(t), layout.alignment(t)))
        .toList();
  }

  private static String tripleLine(String triple) {
    return "target triple = \"" + triple + "\"\n";
  }

  /** Returns opt's reprint, or nothing if opt rejects the module. */
  private static Optional<String> print(String module, Trial trial) {
    OptResult result = new Opt(OPT).run(module, List.of("-S"));
    if (!result.succeeded() && result.ending() != OptResult.Ending.REJECTED) {
      trial.undecided(result.problem());
    }
    return result.succeeded() ? Optional.of(result.out()) : Optional.empty();
  }

  private static Optional<IrModule> read(String text) {
    try {
      return Optional.of(IrReader.read(text)).filter(module -> module.errors().isEmpty());
    } catch (InputException invalid) {
      return Optional.empty();
    }
  }

  /** Returns the verdict as a letter of {@link LangRefTable}. */
  private static char verdict(String sourceText, String targetText, Trial trial) {
    IrModule source = read(sourceText).orElse(null);
    IrModule target = read(targetText).orElse(null);
    if (source == null || target == null) {
      return 'E';
    }
    ModulePair pair =
        new ModulePair(
            source, source.definitions().get(0), target, target.definitions().get(0), false);
    return switch (trial.verifier().check(pair).verdict()) {
      case PROVED -> 'P';
      case REFUTED -> 'R';
      default -> 'U';
    };
  }
}
