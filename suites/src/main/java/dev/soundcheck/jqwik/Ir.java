package dev.soundcheck.jqwik;

import dev.soundcheck.ir.Opcode;
import dev.soundcheck.semantics.Semantics;
import java.lang.annotation.Documented;
import java.lang.annotation.ElementType;
import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.lang.annotation.Target;

/**
 * Chooses what a {@code @ForAll} parameter may be. These types need no provider method, with or
 * without it: {@code IrFunction}, {@link WithInputs}, {@code Range}, {@code KnownBits}, {@link
 * WithMember} of either, {@code Constant} and {@code RegionGraph}.
 *
 * <pre>{@code
 * @Property
 * void foldsAreRight(@ForAll @Ir(widths = {8, 32}, flow = Flow.LOOPS) IrFunction function) {
 *   assertRefines(function, new MyFolds().run(function));
 * }
 * }</pre>
 *
 * <p>It may also annotate an annotation of your own, which then stands for it. Each element says
 * which types heed it.
 */
@Documented
@Retention(RetentionPolicy.RUNTIME)
@Target({ElementType.PARAMETER, ElementType.TYPE_USE, ElementType.ANNOTATION_TYPE})
public @interface Ir {
  /**
   * The widths of integers. By default a function has any from 1 to 128, or those of its {@link
   * #semantics}; and a range, known bits or a constant has 32, so that two parameters fit together.
   */
  int[] widths() default {};

  /** The opcodes of a function, as {@code Profile.withOpcodes} takes them; by default all. */
  Opcode[] opcodes() default {};

  /** The fewest operations that a function aims at. It may shrink to fewer. */
  int minSize() default 1;

  /** The most operations that a function aims at, or the most nodes of a region graph. */
  int maxSize() default 8;

  /** The control flow of a function. A region graph heeds only {@link Flow#ENUMERATED}. */
  Flow flow() default Flow.ACYCLIC;

  /** Whether a function has floats as well, and whether a constant is one, of any format. */
  boolean floats() default false;

  /**
   * Whether a function has pointers and memory as well, as in {@code Profile.memory}. It then has
   * no floats.
   */
  boolean memory() default false;

  /** Whether a function may have vectors, if its semantics has them. */
  boolean vectors() default true;

  /** Whether a function may write undef and poison, if its semantics has them. */
  boolean undefined() default true;

  /** The language to which a function keeps, as {@code Profile.of} describes it. */
  Semantics semantics() default Semantics.LLVM;

  /**
   * A rule in Alive's language. Each function is then an instance of its source, as {@code
   * Functions.instances} makes them, and heeds only the widths.
   */
  String instanceOf() default "";

  /**
   * The kinds of function in {@code Functions}. One with a branch or a loop keeps it as it shrinks.
   */
  enum Flow {
    /** One block. */
    STRAIGHT_LINE,
    /** One block of what optimisers look for. */
    IDIOMS,
    /** Branches and phis, and no cycle. */
    BRANCHES,
    /** One block, or branches. */
    ACYCLIC,
    /** Natural loops. */
    LOOPS,
    /** A cycle that can be entered at two blocks. */
    IRREDUCIBLE,
    /** Loops whose phis swap, rotate and nest. */
    PHI_CYCLES,
    /** Loops over induction variables. */
    COUNTING,
    /** Cyclic for one half, and acyclic for the other. */
    ANY,
    /**
     * Each small function of an {@code Enumeration}, or each graph of {@code RegionGraphs.all}. If
     * they are no more than the property's tries, jqwik tries them all.
     */
    ENUMERATED
  }
}
