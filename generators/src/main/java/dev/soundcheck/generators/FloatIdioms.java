package dev.soundcheck.generators;

import java.util.List;
import java.util.Map;

/**
 * The {@link Idiom}s that have floats. Where a float is wanted:
 *
 * <ul>
 *   <li>A number stands for itself, {@code INF} and {@code NAN} too. {@code TINY} is the least
 *       normal, and {@code P} a power of two of either sign.
 *   <li>A predicate of {@code fcmp} has an {@code f} before it, and {@code class} is {@code
 *       is.fpclass} with any mask.
 *   <li>{@code bits} casts a float to the integer of its width, and {@code float} casts it back.
 * </ul>
 */
final class FloatIdioms {
  static final Map<String, String> CLASSES =
      Map.of(
          "fop",
          "fadd|fsub|fmul|fdiv|fadd|fsub|fmul|fdiv|frem",
          "flimit",
          "minnum|maxnum|minimum|maximum|minimumnum|maximumnum",
          "sign",
          "fneg|fabs",
          "integral",
          "floor|ceil|ftrunc|round|roundeven|rint|nearbyint",
          "fused",
          "fma|fmuladd",
          "itofp",
          "sitofp|uitofp",
          "fptoi",
          "fptosi|fptoui|fptosi|fptoui|fptosi_sat|fptoui_sat",
          "order",
          "folt|fole|fogt|foge|fult|fule|fugt|fuge",
          "fcmp",
          "folt|fole|fogt|foge|fult|fule|fugt|fuge|foeq|fone|fueq|fune|foeq|fune|ford|funo");

  /** Idioms of any float or vector type. */
  static final List<Idiom> VALUES =
      Idiom.table(
          """
          (fop X 0|-0|1|-1|2|P|INF|NAN)
          (fop 0|-0|1|-1|INF X)
          (fop X X)
          (fop X (sign X))
          (fop (sign X) Y|C)
          (fop Y|C (sign X))
          (fop (sign X) (sign Y|X))
          (fop (fop' X C) D)
          (fop (fop' X Y) X|Y)
          (fop X|Z (fop' (fneg X) Y))
          (fop X|0|-0 (fsub Y|0|-0 Z|X))
          (fop (fop' X Z) (fop' Y Z))
          (fop (sqrt X) (sqrt X|Y))
          (fop X (copysign 1|C X|Y))
          (fop (itofp X) (itofp' Y))
          (fop (itofp X) C|P)
          (fmul|fdiv X|C (itofp (bit B)))
          (fmul|fdiv X (select B 1|-1|0 -1|1|-0))
          (fop X|C (select B Y|D E))
          (fop (select B X C) (select B Y D))
          (sign (fop X Y|C))
          (sign (fop C X))
          (sign (sign' X))
          (sign (sqrt|integral|fpext|fptrunc|canonicalize X))
          (sign (copysign|flimit X Y|C))
          (sign (select B (sign' X) Y|X|C))
          (sign (select B C|Y (sign' X)))
          (sign (ldexp X Y))
          (sign (fused X Y|C Z))
          (copysign (sign X) Y|X|C)
          (copysign X|C (sign Y|X))
          (copysign X|C (copysign|fop Y Z|D))
          (copysign (copysign|fop X Y|C) Z)
          (sqrt (fmul X X|Y))
          (integral (integral'|sign|fpext|itofp X))
          (canonicalize (canonicalize|sign|itofp X))
          (canonicalize C)
          (flimit X X|C|INF|-INF|NAN|0|-0)
          (flimit (flimit' X C|Y) D|X)
          (flimit (flimit X C) D)
          (flimit (sign X) (sign Y))
          (flimit (sign X) X|C)
          (flimit (fpext X) (fpext Y))
          (fadd|fmul (flimit X Y) (flimit' X Y))
          (fused (sign X) (sign Y|X) Z)
          (fused X 0|-0|1|-1|C Y|D)
          (fused X|C Y|D 0|-0)
          (ldexp (ldexp X Y|C) Z|D)
          (ldexp X|C (ext (bit B)))
          (ldexp X|C (select B Y|C 0))
          (select (fcmp X Y) X Y)
          (select (fcmp X Y) Y X)
          (select (fcmp X C|0|-0) X C|D|0|-0)
          (select (fcmp X C|0|-0) C|D|0|-0 X)
          (select (fcmp X Y) (fneg X) (fneg Y))
          (select (fcmp X 0|-0) (sign X) X)
          (select (fcmp X 0|-0) X (sign X))
          (select (order X 0|-0) (fsub 0|-0 X) X)
          (select (order X 0|-0) X (fsub 0|-0 X))
          (select (fcmp X 0|-0|C) (fop X|Y Y|X) Y|D|0)
          (select (fcmp X 0|-0|C) Y|D|0 (fop X|Y Y|X))
          (select (order X 0) (fadd X C) C)
          (select (ford|funo X 0) X|C (fop X Y|C))
          (select (ford|funo X 0) (flimit X Y|C) X|C)
          (select (fcmp (fabs X) INF|TINY|C) X|D (copysign Y|C X))
          (select (order X C) C (select (order' X D) X D))
          (select (order X C) C (flimit X D))
          (select (class X) X|C Y|0|X)
          (select (slt|sgt (bits X) 0|-1) (fneg Y|C) Y|C)
          (select (slt|sgt (bits X) 0|-1) 1|-1 -1|1)
          (select B (fop X Y|C) X)
          (select B X (fop X Y|C))
          (select B (fop X Y) (fop X|Z Z|Y))
          (select B (flimit|copysign X Y) (flimit|copysign X Z))
          (select B (sign X) (sign Y|X))
          (select B (fpext|itofp|fptrunc X) (fpext|itofp|fptrunc Y))
          (select B (select B X Y) Z)
          (fptrunc (fop (fpext X) (fpext Y)))
          (fptrunc (fop (fpext X) C|P|Y))
          (fptrunc (sign|sqrt|integral (fpext X)))
          (fptrunc (sign|integral|itofp|fpext X))
          (fptrunc (flimit|copysign (fpext X) C|Y))
          (fptrunc (select B (fpext X) Y|C))
          (fpext (itofp|sign|fptrunc X))
          (itofp (fptoi X))
          (itofp (ext X))
          (itofp (and|lshr|add X C|S))
          (float (logic (bits X) MIN|MAX|C))
          (float (or (and (bits X) MAX) (and (bits Y) MIN)))
          (float (or (bits (fabs X)) (and Y MIN)))
          (float (select B (bits X) Y|C))
          (shuffle (sign X) (sign Y))
          (shuffle (sign X) C|Y)
          (shuffle (fop X C) X|Y)
          (shuffle (fop X C) (fop|fop' X|Y D))
          (shuffle (itofp|fpext X) (itofp|fpext Y))
          (fop (shuffle X Y|C) D)
          (fop (shuffle X C) (shuffle Y C))
          (sign (shuffle X Y|C))
          """);

  /** Idioms whose result is a condition. */
  static final List<Idiom> CONDITIONS =
      Idiom.table(
          """
          (fcmp X X|C|INF|-INF|NAN)
          (fcmp (sign X) 0|-0|INF|TINY|C|X)
          (fcmp (sign X) (sign Y))
          (fcmp (fop X Y|C) 0|-0|D|X|INF)
          (fcmp (fop C X) 0|-0|D)
          (fcmp (fsub X Y) 0|-0)
          (fcmp (sqrt|integral|canonicalize X) 0|C|X|INF)
          (fcmp (fpext|fptrunc X) C|0|INF|TINY)
          (fcmp (fpext X) (fpext Y))
          (fcmp (fabs (fpext|fptrunc|itofp X)) INF|TINY|C)
          (fcmp (itofp X) C|P|0|INF)
          (fcmp (itofp X) (itofp' Y))
          (fcmp (flimit X C|Y) D|X)
          (fcmp (copysign C|Y X) 0|D)
          (fcmp (select B X|C D) E|X)
          (fcmp (float X) 0|C)
          (class X)
          (class (sign|sqrt|integral|canonicalize|fpext|fptrunc|itofp X))
          (class (fop|flimit|copysign|ldexp X Y|X|C))
          (class (fop (fabs X) (fabs Y|X)))
          (class (fused X X|Y Z))
          (class (select (fcmp X 0|C) X Y|D))
          (both (fcmp X Y) (fcmp' X|Y Y|X))
          (both (fcmp X C|0) (fcmp' X|Y D|0))
          (both (order X C) (order' X (fneg C)))
          (both (ford|funo X 0|C) (ford|funo Y 0|D))
          (both (ford|funo X 0) (fcmp (fabs X) INF|TINY|C))
          (both (fcmp X 0|INF|-INF) (fcmp' (fabs X) INF|TINY))
          (both (class X) (fcmp X 0|INF|-INF))
          (both (class X) (class' X))
          (both (both' B (ford|funo X 0)) (ford|funo Y 0))
          (not (fcmp X Y|C))
          (not (class X))
          (cmp (bits (sign|itofp|fpext|fptrunc|sqrt X)) 0|-1|1|C)
          (cmp (bits (fop|copysign|flimit X Y|X)) 0|-1|C)
          (eq|ne (and (bits X) MIN|MAX|C) 0|C)
          (cmp (fptoi X) C|0)
          """);

  /** Idioms whose result is an integer. */
  static final List<Idiom> INTEGERS =
      Idiom.table(
          """
          (fptoi (itofp X))
          (fptoi (itofp (ext X)))
          (fptoi (fpext|fptrunc (itofp X)))
          (fptoi (sign|integral|fpext X))
          (fptoi (fop (itofp X) C|P))
          (fptoi (fop (itofp X) (itofp Y)))
          (fptoi (flimit (flimit' X C) D))
          (ext (fptoi X))
          (select (fcmp X C|0) (fptoi X) D|0)
          (logic (bits (sign X)) MIN|MAX|C)
          (bits (sign (float X)))
          (bits (copysign C|Y (float X)))
          (bits (select (fcmp X Y) X Y))
          (select (fcmp X Y) (bits X) (bits Y))
          (lshr|ashr (bits (sign|itofp|sqrt|fpext X)) TOP)
          """);

  private FloatIdioms() {}
}
