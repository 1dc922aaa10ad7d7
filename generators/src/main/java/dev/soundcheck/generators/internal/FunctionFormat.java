package dev.soundcheck.generators.internal;

import dev.soundcheck.ir.IrFunction;
import dev.soundcheck.llvm.IrPrinter;
import net.jqwik.api.SampleReportingFormat;

/** Makes jqwik show a failing function as IR, and not only by its name. */
public final class FunctionFormat implements SampleReportingFormat {
  @Override
  public boolean appliesTo(Object value) {
    return value instanceof IrFunction;
  }

  @Override
  public Object report(Object value) {
    return IrPrinter.print((IrFunction) value);
  }
}
