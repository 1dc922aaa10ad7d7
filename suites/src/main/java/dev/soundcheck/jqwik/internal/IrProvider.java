package dev.soundcheck.jqwik.internal;

import dev.soundcheck.analysis.KnownBits;
import dev.soundcheck.analysis.Range;
import dev.soundcheck.generators.Enumeration;
import dev.soundcheck.generators.Functions;
import dev.soundcheck.generators.Profile;
import dev.soundcheck.generators.Ranges;
import dev.soundcheck.generators.RegionGraphs;
import dev.soundcheck.generators.Values;
import dev.soundcheck.generators.internal.SetSteps;
import dev.soundcheck.ir.Constant;
import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.ir.Type;
import dev.soundcheck.jqwik.Ir;
import dev.soundcheck.jqwik.WithInputs;
import dev.soundcheck.jqwik.WithMember;
import dev.soundcheck.region.RegionGraph;
import dev.soundcheck.semantics.Semantics;
import dev.soundcheck.suites.internal.transfer.Domain;
import java.util.List;
import java.util.Set;
import java.util.stream.IntStream;
import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.providers.ArbitraryProvider;
import net.jqwik.api.providers.TypeUsage;

/** Makes the arbitrary for a parameter from its type and its {@link Ir}. */
public final class IrProvider implements ArbitraryProvider {
  private static final List<Class<?>> TYPES =
      List.of(
          IrFunction.class,
          WithInputs.class,
          Range.class,
          KnownBits.class,
          WithMember.class,
          Constant.class,
          RegionGraph.class);

  /** Beyond this there are millions of region graphs. */
  private static final int MOST_ENUMERATED_NODES = 5;

  /** Holds the defaults of the annotation. */
  @Ir
  private static final class Defaults {}

  @Override
  public boolean canProvideFor(TypeUsage type) {
    return TYPES.contains(type.getRawType());
  }

  @Override
  public Set<Arbitrary<?>> provideFor(TypeUsage type, SubtypeProvider subtypes) {
    Ir choice = type.findAnnotation(Ir.class).orElse(Defaults.class.getAnnotation(Ir.class));
    return Set.of(arbitrary(type, choice));
  }

  private static Arbitrary<?> arbitrary(TypeUsage type, Ir choice) {
    if (type.isOfType(IrFunction.class)) {
      return functions(choice);
    }
    if (type.isOfType(WithInputs.class)) {
      return Dependent.withInputs(functions(choice));
    }
    if (type.isOfType(RegionGraph.class)) {
      return regionGraphs(choice);
    }
    if (type.isOfType(Constant.class) && choice.floats()) {
      return Arbitraries.oneOf(
          Type.Floating.ALL.stream().map(format -> Values.constants(format).arbitrary()).toList());
    }
    IntStream widths =
        choice.widths().length == 0 ? IntStream.of(Integer.SIZE) : IntStream.of(choice.widths());
    return Arbitraries.oneOf(widths.<Arbitrary<?>>mapToObj(width -> atWidth(type, width)).toList());
  }

  private static Arbitrary<?> atWidth(TypeUsage type, int width) {
    if (type.isOfType(Range.class)) {
      return Ranges.ranges(width).arbitrary();
    }
    if (type.isOfType(KnownBits.class)) {
      return Ranges.knownBits(width).arbitrary();
    }
    if (type.isOfType(Constant.class)) {
      return Values.constants(new Type.Int(width)).arbitrary();
    }
    TypeUsage set = type.getTypeArgument(0);
    if (set.isOfType(Range.class)) {
      return Dependent.withMember(Domain.ranges(), width, SetSteps::smaller);
    }
    if (set.isOfType(KnownBits.class)) {
      return Dependent.withMember(Domain.knownBits(), width, SetSteps::smaller);
    }
    throw new IllegalArgumentException(
        "write WithMember<Range> or WithMember<KnownBits>, not " + type);
  }

  private static Profile profile(Ir choice) {
    if (choice.floats() && choice.semantics() != Semantics.LLVM) {
      throw new IllegalArgumentException("the " + choice.semantics() + " semantics has no floats");
    }
    if (choice.memory() && (choice.floats() || choice.semantics() != Semantics.LLVM)) {
      throw new IllegalArgumentException(
          "memory goes only with LLVM's semantics, and without floats");
    }
    Profile profile =
        choice.memory()
            ? Profile.memory()
            : choice.floats() ? Profile.floats() : Profile.of(choice.semantics());
    profile = choice.widths().length > 0 ? profile.withWidths(choice.widths()) : profile;
    profile = choice.opcodes().length > 0 ? profile.withOpcodes(choice.opcodes()) : profile;
    profile = choice.vectors() ? profile : profile.withMaxLanes(0);
    profile = choice.undefined() ? profile : profile.withUndef(false).withPoison(false);
    return profile.withSize(choice.minSize(), choice.maxSize());
  }

  private static Arbitrary<IrFunction> functions(Ir choice) {
    Profile profile = profile(choice);
    if (!choice.instanceOf().isEmpty()) {
      return Functions.instances(choice.instanceOf(), profile).arbitrary();
    }
    return switch (choice.flow()) {
      case STRAIGHT_LINE -> Functions.straightLine(profile).arbitrary();
      case IDIOMS -> Functions.idioms(profile).arbitrary();
      case BRANCHES -> Functions.branching(profile).arbitrary();
      case ACYCLIC -> Functions.acyclic(profile).arbitrary();
      case LOOPS -> Functions.looping(profile).arbitrary();
      case IRREDUCIBLE -> Functions.irreducible(profile).arbitrary();
      case PHI_CYCLES -> Functions.phiCycles(profile).arbitrary();
      case COUNTING -> Functions.counting(profile).arbitrary();
      case ANY -> Functions.any(profile).arbitrary();
      case ENUMERATED -> new Enumeration(profile).arbitrary();
    };
  }

  private static Arbitrary<RegionGraph> regionGraphs(Ir choice) {
    if (choice.flow() != Ir.Flow.ENUMERATED) {
      return RegionGraphs.random(choice.maxSize()).arbitrary();
    }
    if (choice.maxSize() > MOST_ENUMERATED_NODES) {
      throw new IllegalArgumentException(
          "region graphs are enumerated up to a maxSize of "
              + MOST_ENUMERATED_NODES
              + ", not "
              + choice.maxSize());
    }
    return Arbitraries.of(RegionGraphs.all(choice.maxSize()).toList());
  }
}
