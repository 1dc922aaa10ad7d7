package dev.soundcheck.verify.internal.claim.rule.lift;

import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.api.Assertions.assertThrows;
import static org.junit.jupiter.api.Assertions.assertTrue;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class LiftedPairTest {
  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      i8 (i8 %x) # %a = add i8 %x, 1; %dead = mul i8 %a, 3; %r = or i8 %a, 0; ret i8 %r # %b = add i8 %x, 1; ret i8 %b \
        # %a = add i8 %x, i8 1; %r = or i8 %a, i8 0; =>; %r = i8 %a
      i8 () # %x = call i8 @get(); %r = or i8 %x, 0; call void @use(i8 %r); ret i8 %x # %x = call i8 @get(); call void @use(i8 %x); ret i8 %x \
        # %r = or i8 %x, i8 0; =>; %r = i8 %x
      <2 x i8> (<2 x i8> %"a b") # %1 = mul <2 x i8> %"a b", <i8 2, i8 poison>; ret <2 x i8> %1 # %1 = shl <2 x i8> %"a b", splat (i8 1); ret <2 x i8> %1 \
        # %1 = mul i8 %a_b, i8 2; =>; %1 = shl i8 %a_b, i8 1
      i8 (i1 %c) # e:; br i1 %c, label %t, label %j; t:; br label %j; j:; %r = phi i8 [0, %e], [1, %t]; ret i8 %r # %r = zext i1 %c to i8; ret i8 %r \
        # %r = select i1 %c, i8 1, i8 0; =>; %r = zext i1 %c to i8
      i8 (i8 %x) # switch i8 %x, label %d [i8 3, label %t]; t:; ret i8 3; d:; ret i8 %x # ret i8 %x \
        # %case = icmp eq i8 %x, i8 3; %r = select i1 %case, i8 3, i8 %x; =>; %r = i8 %x
      i8 (i8 %x, i8 %C1, i8 %C2) # %a = add i8 %x, %C1; %r = add i8 %a, %C2; ret i8 %r # %s = add i8 %C1, %C2; %r = add i8 %x, %s; ret i8 %r \
        # %a = add i8 %x, i8 C1; %r = add i8 %a, i8 C2; =>; %r = add i8 %x, i8 C1+C2
      i8 (i8 %x, i8 %n) # %s = add nuw i8 %n, 1; %c = icmp ult i8 %s, 8; call void @llvm.assume(i1 %c); %r = shl i8 %x, %n; ret i8 %r # ret i8 %x \
        # Pre: WillNotOverflowUnsignedAdd(C1, 1) && C1+1 u< 8; %r = shl i8 %x, i8 C1; =>; %r = i8 %x
      i8 (i8 %x) # %c = icmp sgt i8 %x, -1; call void @llvm.assume(i1 %c); %r = ashr i8 %x, 1; ret i8 %r # %r = lshr i8 %x, 1; ret i8 %r \
        # Pre: MaskedValueIsZero(%x, -128); %r = ashr i8 %x, i8 1; =>; %r = lshr i8 %x, i8 1
      half (half %x) # %r = fadd half %x, -0.0; ret half %r # %r = fmul half %x, 0xH2E66; ret half %r \
        # %r = fadd half %x, half -0.0; =>; %r = fmul half %x, half 0.0999755859375
      """)
  void restatesThePair(String signature, String source, String target, String rule) {
    assertEquals(rule, Pairs.line(Pairs.lift(signature, source, target).rule()));
  }

  @ParameterizedTest
  @CsvSource(
      delimiter = '#',
      textBlock =
          """
      i8 (i8 %x) # e:; br label %l; l:; br label %l # ret i8 0 # has a loop
      i8 (i8 %x) # ret i8 %x # ret i8 %x # by the same instructions
      i1 (ptr %p) # %r = icmp eq ptr %p, %p; ret i1 %r # ret i1 true # rules have no
      i8 (i8 %x, i8 %y) # %r = or i8 %x, poison; ret i8 %r # ret i8 %y # the target reads %y
      i8 (<2 x i8> %x) # %r = extractelement <2 x i8> %x, i8 9; ret i8 %r # ret i8 0 # rules have no extractelement
      <2 x i8> (<2 x i8> %x) # %r = or <2 x i8> %x, <i8 1, i8 2>; ret <2 x i8> %r # ret <2 x i8> %x # is not a scalar or a splat
      """)
  void saysWhyAPairIsNoRule(String signature, String source, String target, String reason) {
    String message =
        assertThrows(NotARule.class, () -> Pairs.lift(signature, source, target)).getMessage();
    assertTrue(message.contains(reason), message);
  }
}
