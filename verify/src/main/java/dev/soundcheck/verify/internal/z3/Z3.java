package dev.soundcheck.verify.internal.z3;

import com.microsoft.z3.Native;
import com.microsoft.z3.Z3Exception;
import com.microsoft.z3.enumerations.Z3_ast_kind;
import java.math.BigInteger;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * A pool of Z3 contexts, each used by one thread at a time. The library is loaded by the first
 * query. The native interface is used directly, so that memory is freed when a query ends and not
 * when the collector next runs.
 */
public final class Z3 implements AutoCloseable {
  /** The memory that all of a process's queries may hold at once, in MiB. */
  public static final int MEMORY_LIMIT = 2048;

  /** A context keeps some memory from each query, so it is replaced after this many. */
  private static final int QUERIES_PER_CONTEXT = 200;

  private final Deque<Session> idle = new ConcurrentLinkedDeque<>();

  /** What Z3 said. */
  public enum Status {
    SAT,
    UNSAT,
    UNKNOWN
  }

  /**
   * Z3's answer.
   *
   * @param values for a satisfiable query, each declared constant that matters; true is 1
   * @param reason why the status is unknown
   */
  public record Response(Status status, Map<String, BigInteger> values, String reason) {}

  private record Session(long context, Object owner, int queries) {}

  /**
   * Checks assertions.
   *
   * @param logic an SMT-LIB logic, or empty for Z3's plain incremental core
   * @param owner whose query it is. A context serves one owner, so that which model is found does
   *     not depend on what else is being checked.
   */
  public Response check(String logic, String assertions, long millis, Object owner) {
    Session session = take(owner);
    boolean reusable = false;
    try {
      Response response = check(session.context(), logic, assertions, millis);
      reusable = response.status() != Status.UNKNOWN && session.queries() < QUERIES_PER_CONTEXT;
      return response;
    } catch (Z3Exception e) {
      String message = String.valueOf(e.getMessage());
      if (message.contains("memory") || message.contains("canceled")) {
        return new Response(Status.UNKNOWN, Map.of(), message);
      }
      throw e;
    } finally {
      if (reusable) {
        idle.push(new Session(session.context(), owner, session.queries() + 1));
      } else {
        Native.delContext(session.context());
      }
    }
  }

  @Override
  public void close() {
    for (Session session = idle.poll(); session != null; session = idle.poll()) {
      Native.delContext(session.context());
    }
  }

  private Session take(Object owner) {
    for (Session session : List.copyOf(idle)) {
      if (session.owner().equals(owner) && idle.remove(session)) {
        return session;
      }
    }
    Session oldest =
        idle.size() > Runtime.getRuntime().availableProcessors() ? idle.pollLast() : null;
    if (oldest != null) {
      Native.delContext(oldest.context());
    }
    return new Session(open(), owner, 0);
  }

  /** Z3 requires that contexts be made one at a time. */
  private static synchronized long open() {
    Native.globalParamSet("memory_max_size", String.valueOf(MEMORY_LIMIT));
    long context = Native.mkContextRc(0);
    Native.setInternalErrorHandler(context);
    return context;
  }

  private static Response check(long context, String logic, String assertions, long millis) {
    long solver =
        logic.isEmpty()
            ? Native.mkSimpleSolver(context)
            : Native.mkSolverForLogic(context, Native.mkStringSymbol(context, logic));
    Native.solverIncRef(context, solver);
    try {
      long parameters = Native.mkParams(context);
      Native.paramsIncRef(context, parameters);
      int timeout = (int) Math.max(1, Math.min(millis, Integer.MAX_VALUE));
      Native.paramsSetUint(context, parameters, Native.mkStringSymbol(context, "timeout"), timeout);
      // Z3 would otherwise take Ctrl-C for itself, and only give up the query.
      Native.paramsSetBool(context, parameters, Native.mkStringSymbol(context, "ctrl_c"), false);
      Native.solverSetParams(context, solver, parameters);
      Native.paramsDecRef(context, parameters);
      Native.solverFromString(context, solver, assertions);
      int status = Native.solverCheck(context, solver);
      if (status == 0) {
        return new Response(
            Status.UNKNOWN, Map.of(), Native.solverGetReasonUnknown(context, solver));
      }
      return status < 0
          ? new Response(Status.UNSAT, Map.of(), "")
          : new Response(Status.SAT, values(context, solver), "");
    } finally {
      Native.solverDecRef(context, solver);
    }
  }

  private static Map<String, BigInteger> values(long context, long solver) {
    long model = Native.solverGetModel(context, solver);
    Native.modelIncRef(context, model);
    Map<String, BigInteger> values = new HashMap<>();
    for (int i = 0; i < Native.modelGetNumConsts(context, model); i++) {
      long declaration = Native.modelGetConstDecl(context, model, i);
      String name = Native.getSymbolString(context, Native.getDeclName(context, declaration));
      long value = Native.modelGetConstInterp(context, model, declaration);
      if (Native.getAstKind(context, value) == Z3_ast_kind.Z3_NUMERAL_AST.toInt()) {
        values.put(name, new BigInteger(Native.getNumeralString(context, value)));
      } else {
        values.put(
            name, Native.getBoolValue(context, value) > 0 ? BigInteger.ONE : BigInteger.ZERO);
      }
    }
    Native.modelDecRef(context, model);
    return values;
  }
}
