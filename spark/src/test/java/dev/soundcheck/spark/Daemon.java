package dev.soundcheck.spark;

import dev.soundcheck.counterexamples.internal.format.AtomicFiles;
import java.nio.file.Path;
import java.util.function.Supplier;
import org.apache.spark.SecurityManager;
import org.apache.spark.SparkConf;
import org.apache.spark.deploy.master.Master;
import org.apache.spark.deploy.worker.Worker;
import org.apache.spark.rpc.RpcAddress;
import org.apache.spark.rpc.RpcEnv;
import org.apache.spark.ui.WebUI;
import scala.Option;

/**
 * A standalone master, or given the master's port, a worker, on a free port of the loopback
 * interface. Spark has no setting that turns off their web pages, so this closes them as soon as
 * they open. It then writes its port to a file.
 */
final class Daemon {
  static final String HOST = "127.0.0.1";

  private Daemon() {}

  public static void main(String[] arguments) throws Exception {
    Path ready = Path.of(arguments[0]);
    boolean isMaster = arguments.length == 1;
    SparkConf settings = new SparkConf().set("spark.master.rest.enabled", "false");
    SecurityManager security =
        new SecurityManager(
            settings, Option.empty(), SecurityManager.$lessinit$greater$default$3());
    RpcEnv rpc =
        RpcEnv.create(isMaster ? "sparkMaster" : "sparkWorker", HOST, 0, settings, security, false);
    Supplier<WebUI> pages;
    if (isMaster) {
      Master master = new Master(rpc, rpc.address(), 0, security, settings);
      rpc.setupEndpoint("Master", master);
      pages = master::org$apache$spark$deploy$master$Master$$webUi;
    } else {
      RpcAddress[] masters = {RpcAddress.apply(HOST, Integer.parseInt(arguments[1]))};
      Worker worker =
          new Worker(
              rpc,
              0,
              1,
              1024,
              masters,
              "Worker",
              ready + ".work",
              settings,
              security,
              Option.empty(),
              null);
      rpc.setupEndpoint("Worker", worker);
      pages = worker::org$apache$spark$deploy$worker$Worker$$webUi;
    }
    while (pages.get() == null || pages.get().boundPort() < 0) {
      Thread.sleep(10);
    }
    pages.get().stop();
    AtomicFiles.write(ready, String.valueOf(rpc.address().port()));
    rpc.awaitTermination();
  }
}
