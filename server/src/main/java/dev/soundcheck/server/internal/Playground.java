package dev.soundcheck.server.internal;

import com.sun.net.httpserver.HttpServer;
import dev.soundcheck.verify.Verifier;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;

/** A running server of the playground. */
public final class Playground implements AutoCloseable {
  /** Threads beyond those that wait for a proof, so that files and refusals are always served. */
  private static final int SPARE_THREADS = 16;

  private final HttpServer http;
  private final ExecutorService exchanges;
  private final JobQueue queue;
  private final Verifier verifier = new Verifier();
  private final String host;

  /**
   * How a server is set up.
   *
   * @param port 0 for any that is free
   * @param allowedHosts further names under which clients may reach it
   * @param jobs how many requests are worked on at once, each on one core
   * @param requestTime for a whole request, from its arrival
   */
  public record Settings(
      String host, int port, List<String> allowedHosts, int jobs, Duration requestTime) {}

  /** Starts a server. */
  public Playground(Settings settings) throws IOException {
    limitConnections(settings.requestTime());
    host = settings.host();
    http =
        HttpServer.create(new InetSocketAddress(InetAddress.getByName(host), settings.port()), 0);
    queue = new JobQueue(settings.jobs(), settings.requestTime());
    exchanges = Executors.newFixedThreadPool(queue.capacity() + SPARE_THREADS);
    http.setExecutor(exchanges);
    http.createContext(
        "/", new Router(new OriginPolicy(host, settings.allowedHosts()), queue, verifier));
    http.start();
  }

  /** Returns the address of the page. */
  public URI url() {
    InetSocketAddress bound = http.getAddress();
    String name = bound.getAddress().isAnyLocalAddress() ? "localhost" : host;
    return URI.create("http://" + OriginPolicy.asInUrl(name) + ":" + bound.getPort() + "/");
  }

  /** Stops listening, and ends the work in hand. */
  @Override
  public void close() {
    http.stop(0);
    exchanges.shutdownNow();
    queue.close();
    verifier.close();
  }

  /** The JDK's server takes these only as system properties, which its first instance reads. */
  private static void limitConnections(Duration requestTime) {
    System.setProperty("jdk.httpserver.maxConnections", "512");
    // A client that sends or reads too slowly loses its connection, after so many seconds.
    System.setProperty("sun.net.httpserver.maxReqTime", "30");
    System.setProperty(
        "sun.net.httpserver.maxRspTime", Long.toString(requestTime.toSeconds() + 30));
    // A client that is still sending would see a reset, and not why it is refused.
    System.setProperty("sun.net.httpserver.drainAmount", Integer.toString(64 << 20));
    // Nagle's algorithm would add 40 ms to a proof that takes one.
    System.setProperty("sun.net.httpserver.nodelay", "true");
  }
}
