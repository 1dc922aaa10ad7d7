package dev.soundcheck.generators;

import dev.soundcheck.ir.Instruction;
import dev.soundcheck.ir.Metadata;
import dev.soundcheck.ir.Opcode;
import dev.soundcheck.ir.Operand;
import dev.soundcheck.llvm.IrReader;
import java.util.List;
import java.util.Set;

/**
 * The functions on memory that generated code calls. As with a {@link Callee}, a name fixes the
 * type and the attributes.
 */
enum MemoryCallee {
  MEMCPY("void @llvm.memcpy.p0.p0.i32(ptr, ptr, i32, i1)"),
  MEMMOVE("void @llvm.memmove.p0.p0.i32(ptr, ptr, i32, i1)"),
  MEMSET("void @llvm.memset.p0.i32(ptr, i8, i32, i1)"),
  LIFETIME_START("void @llvm.lifetime.start.p0(ptr)"),
  LIFETIME_END("void @llvm.lifetime.end.p0(ptr)"),
  MALLOC("ptr @malloc(i64)"),
  FREE("void @free(ptr)"),
  /** May do anything with its argument, and keep it. */
  ESCAPE("void @escape(ptr)"),
  /** May change whatever has escaped. */
  CLOBBER("void @clobber()"),
  BORROW("void @borrow(ptr nocapture)"),
  INSPECT("void @inspect(ptr nocapture readonly)"),
  PEEK("i8 @peek(ptr nocapture) argmemonly readonly nounwind willreturn"),
  POKE("void @poke(ptr nocapture) argmemonly writeonly nounwind willreturn"),
  FIND("ptr @find()");

  @SuppressWarnings("ImmutableEnumChecker") // An instruction is immutable.
  private final Instruction call;

  /** The reader gives an intrinsic or a function of the C library the attributes that it has. */
  MemoryCallee(String declaration) {
    String site = declaration.substring(0, declaration.indexOf(')') + 1);
    String operands =
        site.replaceAll(" (nocapture|readonly)", "")
            .replaceAll("(?<=[( ])ptr(?=[,)])", "ptr %p")
            .replaceAll("(?<=[( ])i\\d+(?=[,)])", "$0 0");
    String module =
        "declare "
            + declaration
            + "\ndefine void @f() {\n%p = alloca i8\ncall "
            + operands
            + "\nret void }";
    call = IrReader.function(module).instructions().get(1);
  }

  Instruction call(Operand... operands) {
    return new Instruction(
        Opcode.CALL, "", call.type(), List.of(operands), Set.of(), call.detail(), Metadata.NONE, 0);
  }
}
