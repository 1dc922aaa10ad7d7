package dev.soundcheck.suites.internal.fuzz;

import dev.soundcheck.generators.Enumeration;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Generator;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Slips;
import dev.soundcheck.ir.Flag;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Type;
import dev.soundcheck.ir.internal.Floats;
import dev.soundcheck.llvm.IrReader;
import dev.soundcheck.runner.internal.result.UsageException;
import java.util.List;
import java.util.function.LongFunction;

/** The functions of a campaign, by their numbers. */
final class Cases {
  private final long count;
  private final LongFunction<IrFunction> functions;

  Cases(Campaign campaign, Dialect dialect) {
    LongFunction<IrFunction> raw;
    if (campaign.source() == Campaign.Source.ENUMERATION) {
      Enumeration all = new Enumeration(enumerated(dialect));
      count = Math.min(campaign.cases(), all.size());
      raw = all::get;
    } else {
      Generator<IrFunction> generator =
          switch (campaign.source()) {
            case CORPUS -> mutants(campaign.corpus(), dialect);
            case FLOATS -> floats(dialect);
            case MEMORY -> memory();
            default -> campaign.isAudit() ? loops(dialect) : aimed(dialect);
          };
      count = campaign.cases();
      raw = index -> generator.sample(campaign.seed(), index);
    }
    functions = index -> dialect.lower(raw.apply(index));
  }

  /** Returns how many there are, which an enumeration may keep below what was asked for. */
  long count() {
    return count;
  }

  IrFunction get(long index) {
    return functions.apply(index);
  }

  private static Profile enumerated(Dialect dialect) {
    return dialect
        .profile()
        .withWidths(1, 2)
        .withSize(1, 3)
        .withMaxParameters(2)
        .withUndef(false)
        .withPoison(false);
  }

  /**
   * Most folds are wrong at every width or at the narrowest, and narrow pairs are cheap to prove.
   */
  private static Generator<IrFunction> aimed(Dialect dialect) {
    Profile narrow = dialect.profile().withWidths(1, 2, 3, 4, 5, 8);
    Profile plain = narrow.withUndef(false).withoutCalls();
    Profile wide =
        plain
            .withWidths(1, 7, 8, 13, 16, 32, 33, 64)
            .without(Opcode.UDIV, Opcode.SDIV, Opcode.UREM, Opcode.SREM);
    Generator<IrFunction> one = Functions.idioms(plain.withSize(1, 1));
    Generator<IrFunction> two = Functions.idioms(plain.withSize(2, 2));
    return Generator.oneOf(
        List.of(
            one,
            one,
            one,
            two,
            two,
            one.flatMap(function -> Slips.in(function, plain)),
            Functions.idioms(narrow.withSize(1, 3)),
            Functions.idioms(wide.withSize(1, 1)),
            Functions.vectors(plain.withSize(2, 4)),
            Functions.acyclic(narrow.withSize(2, 6))));
  }

  /**
   * Most folds are as wrong at {@code half} as anywhere, and its pairs are the cheapest to prove.
   * Casts need a second format, and some folds are only for the formats of C.
   */
  private static Generator<IrFunction> floats(Dialect dialect) {
    Profile half = dialect.floats(Type.Floating.HALF).withWidths(1, 4, 8, 12, 16).withUndef(false);
    Profile two =
        dialect
            .floats(Type.Floating.HALF, Type.Floating.FLOAT)
            .withWidths(1, 8, 16, 25, 32)
            .withUndef(false);
    Profile any = dialect.floats().withWidths(1, 8, 16, 32, 64);
    Generator<IrFunction> one = Functions.idioms(half.withSize(1, 1));
    return Generator.oneOf(
        List.of(
            one,
            one,
            one,
            one.flatMap(function -> Slips.in(function, half)),
            Functions.idioms(half.withSize(2, 2)),
            Functions.idioms(two.withSize(1, 1)),
            Functions.idioms(two.withSize(1, 2)),
            Functions.idioms(any.withSize(1, 1)),
            Functions.vectors(half.withMaxLanes(2).withSize(2, 3)),
            Functions.acyclic(half.withSize(2, 4))));
  }

  /**
   * The passes on memory care little for arithmetic, which only makes pairs slow to prove. Types
   * that do not fill their bytes are where they most often go wrong.
   */
  private static Generator<IrFunction> memory() {
    Profile plain =
        Profile.memory("e", "E")
            .withOpcodes(
                Opcode.ALLOCA,
                Opcode.LOAD,
                Opcode.STORE,
                Opcode.GEP,
                Opcode.CALL,
                Opcode.SELECT,
                Opcode.ICMP,
                Opcode.ADD,
                Opcode.XOR,
                Opcode.ZEXT,
                Opcode.TRUNC)
            .withFlags(Flag.INBOUNDS, Flag.NUSW)
            .withUndef(false)
            .withPoison(false)
            .withSize(1, 3);
    Profile bytes = plain.withWidths(8, 16, 32, 64);
    return Generator.oneOf(
        List.of(
            Functions.straightLine(plain),
            Functions.straightLine(plain.withoutCalls()),
            Functions.straightLine(bytes),
            Functions.branching(bytes.withMaxLanes(0))));
  }

  private static Generator<IrFunction> loops(Dialect dialect) {
    Profile profile =
        dialect.profile().withWidths(3, 4, 5, 8).withMaxLanes(0).withUndef(false).withPoison(false);
    Generator<IrFunction> counting = Functions.counting(profile);
    return Generator.oneOf(
        List.of(
            counting,
            counting,
            counting,
            counting,
            Functions.phiCycles(profile),
            Functions.looping(profile.withSize(1, 4))));
  }

  private static Generator<IrFunction> mutants(List<String> corpus, Dialect dialect) {
    List<IrFunction> originals =
        corpus.stream().map(IrReader::function).filter(dialect::knows).toList();
    if (originals.isEmpty()) {
      throw new UsageException(
          "the corpus has no function that soundcheck models and this opt can read");
    }
    return random -> {
      IrFunction function = originals.get(random.nextInt(originals.size()));
      for (int slips = 1 + random.nextInt(3); slips > 0; slips--) {
        Profile profile = Floats.occurIn(function) ? dialect.floats() : dialect.profile();
        function = Slips.in(function, profile).next(random);
      }
      return function;
    };
  }
}
