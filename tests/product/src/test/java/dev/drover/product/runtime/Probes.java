package dev.drover.product.runtime;

import java.io.File;
import java.io.IOException;
import java.io.InputStream;
import java.io.PrintStream;
import java.lang.management.ManagementFactory;
import java.lang.reflect.InvocationTargetException;
import java.net.Authenticator;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.Timer;
import java.util.TreeSet;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.fs.FSDataInputStream;
import org.apache.hadoop.fs.FSDataOutputStream;
import org.apache.hadoop.fs.FileSystem;
import org.apache.hadoop.fs.Path;
import org.apache.hadoop.io.IntWritable;
import org.apache.hadoop.io.LongWritable;
import org.apache.hadoop.io.ObjectWritable;
import org.apache.hadoop.io.Text;
import org.apache.hadoop.io.WritableComparator;
import org.apache.hadoop.security.Credentials;
import org.apache.hadoop.security.UserGroupInformation;
import org.apache.log4j.Level;
import org.apache.log4j.Logger;

/** The mappers of this package's tests. */
public final class Probes {
  private Probes() {}

  /** Reports on everything that it then spoils. */
  public static final class Vandal extends Probe {
    private static final List<String> SEEN = new ArrayList<>();
    private static final IntWritable ONE = new IntWritable(1);
    private static int calls;

    @Override
    protected void look(Context context) throws IOException {
      FileSystem files = FileSystem.get(context.getConfiguration());
      UserGroupInformation user = UserGroupInformation.getCurrentUser();
      note("statics", SEEN + " " + ONE + " " + calls);
      note(
          "property",
          System.getProperty("vandal") + " " + System.getProperty("line.separator").length());
      note("locale", Locale.getDefault() + " " + Locale.getDefault(Locale.Category.FORMAT));
      note("zone", TimeZone.getDefault().getID());
      note("logs", Logger.getRootLogger().getLevel() + " " + Logger.getLogger("vandal").getLevel());
      note("folder", list(".") + " " + list(System.getProperty("java.io.tmpdir")));
      note(
          "job.xml", Files.readString(new File("job.xml").toPath()).contains("mapreduce.job.name"));
      note("job.jar", list("job.jar"));
      note("conf", context.getConfiguration().get("vandal") + " " + files.getConf().get("vandal"));
      note("defaults", new Configuration() + " " + Configuration.isDeprecated("vandal"));
      note("directory", files.getWorkingDirectory());
      note("secret", user.getCredentials().getSecretKey(new Text("vandal")) == null);
      note("thread", Thread.currentThread().getName());
      System.out.println("still open");
      note("stdout", System.out.checkError());

      SEEN.add("x");
      ONE.set(2);
      calls++;
      System.setProperty("vandal", "was here");
      System.setProperty("line.separator", "three");
      Locale.setDefault(Locale.CHINA);
      TimeZone.setDefault(TimeZone.getTimeZone("Pacific/Chatham"));
      Logger.getRootLogger().setLevel(Level.FATAL);
      Logger.getLogger("vandal").setLevel(Level.TRACE);
      Files.createDirectories(new File("left/behind").toPath());
      Files.createTempFile("left", null);
      Files.writeString(new File("job.xml").toPath(), "spoilt");
      Files.delete(new File("job.jar").toPath());
      Files.createSymbolicLink(new File("job.jar").toPath(), new File("left").toPath());
      context.getConfiguration().set("vandal", "was here");
      Configuration.addDefaultResource("vandal.xml");
      Configuration.addDeprecation("vandal", "hooligan");
      files.setWorkingDirectory(new Path("/"));
      Credentials secret = new Credentials();
      secret.addSecretKey(new Text("vandal"), new byte[1]);
      user.addCredentials(secret);
      Thread.currentThread().setName("vandal");
      System.out.close();
      System.setErr(new PrintStream(PrintStream.nullOutputStream()));
      FileSystem.closeAll();
    }

    private static Set<String> list(String folder) {
      return new TreeSet<>(List.of(new File(folder).list()));
    }
  }

  /** Has only constants. */
  public static final class Tidy extends Probe {
    private static final IntWritable ONE = new IntWritable(1);

    @Override
    protected void look(Context context) {
      note("one", ONE);
    }
  }

  /** Does the lasting thing that the key "deed" names. */
  public static final class Squatter extends Probe {
    @Override
    protected void look(Context context) {
      switch (context.getConfiguration().get("deed")) {
        case "thread" -> note("timer", new Timer(true));
        case "comparator" ->
            WritableComparator.define(LongWritable.class, new LongWritable.DecreasingComparator());
        default -> Authenticator.setDefault(new Authenticator() {});
      }
    }
  }

  /** Reports the job's resource "version" and, to lose its loader, counts its calls. */
  public static final class Reader extends Probe {
    private static int calls;

    @Override
    protected void look(Context context) throws IOException {
      note("calls", calls++);
      try (InputStream in = Reader.class.getResourceAsStream("/version")) {
        note("version", new String(in.readAllBytes(), StandardCharsets.UTF_8));
      }
    }
  }

  /** Measures its JVM. */
  public static final class Gauge extends Probe {
    @Override
    protected void look(Context context) {
      System.gc();
      note("heap", ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed());
      note("classes", ManagementFactory.getClassLoadingMXBean().getLoadedClassCount());
      note("threads", Thread.activeCount());
      note("files", new File("/dev/fd").list().length);
    }
  }

  /** Reports what the contract promises a task. */
  public static final class Surroundings extends Probe {
    @Override
    protected void look(Context context) throws Exception {
      Configuration conf = context.getConfiguration();
      for (String key : conf.getStrings("keys")) {
        note(key, conf.get(key));
      }
      note("link", Files.readString(new File("link").toPath()));
      try (InputStream in = FileSystem.getLocal(conf).open(new Path("link"))) {
        note("link through Hadoop", new String(in.readAllBytes(), StandardCharsets.UTF_8));
      }
      note("site", new Configuration().get("site.key"));
      note("secret", context.getCredentials().getSecretKey(new Text("secret"))[0]);
      UserGroupInformation[] ofThread = new UserGroupInformation[1];
      Thread thread =
          new Thread(
              () -> {
                try {
                  ofThread[0] = UserGroupInformation.getCurrentUser();
                } catch (IOException e) {
                  throw new IllegalStateException(e);
                }
              });
      thread.start();
      thread.join();
      note("user", ofThread[0].getUserName());
      note("user's secret", ofThread[0].getCredentials().getSecretKey(new Text("secret"))[0]);
      for (String hidden :
          List.of("com.google.protobuf.Message", "io.grpc.Channel", "org.objectweb.asm.Type")) {
        note(hidden, conf.getClassByNameOrNull(hidden));
      }
      note(
          "class without a configuration",
          ObjectWritable.loadClass(null, getClass().getName()) == getClass());
      for (int counter = 0; counter < 200; counter++) {
        context.getCounter("more than Hadoop allows", "counter " + counter).increment(1);
      }
      System.out.println("to stdout");
      System.err.println("to stderr");
      Logger.getLogger("probe").info("to log4j");
      org.apache.commons.logging.LogFactory.getLog("probe").info("to commons-logging");
      org.slf4j.LoggerFactory.getLogger("probe").info("to SLF4J");
    }
  }

  /** Writes the file that the key "file" names in small pieces, and reads it back at random. */
  public static final class Scribe extends Probe {
    @Override
    protected void look(Context context) throws IOException {
      Path file = new Path(context.getConfiguration().get("file"));
      FileSystem files = file.getFileSystem(context.getConfiguration());
      Random random = new Random(1);
      byte[] content = new byte[12_000_001];
      random.nextBytes(content);
      try (FSDataOutputStream out = files.create(file, true, 4096, (short) 1, 5 << 20)) {
        for (int start = 0, length; start < content.length; start += length) {
          length = Math.min(random.nextInt(300), content.length - start);
          out.write(content, start, length);
          if (random.nextInt(20_000) == 0) {
            out.hflush();
          }
        }
      }
      long bytesRead = 0;
      int wrongReads = 0;
      byte[] piece = new byte[200];
      try (FSDataInputStream in = files.open(file)) {
        for (int at = 0, count; (count = in.read(piece, 3, 1 + random.nextInt(190))) > 0; ) {
          wrongReads += Arrays.equals(piece, 3, 3 + count, content, at, at + count) ? 0 : 1;
          bytesRead += count;
          at += count;
          wrongReads += in.getPos() == at ? 0 : 1;
          if (random.nextInt(5000) == 0) {
            at = Math.max(0, Math.min(content.length, at + random.nextInt(200_000) - 100_000));
            in.seek(at);
          }
        }
        note("ends at the end", in.getPos() == content.length);
      }
      note("wrong reads", wrongReads);
      note("bytes read", bytesRead);
    }
  }

  /** Calls a method that only the job's own version of a library has. */
  public static final class LibraryUser extends Probe {
    @Override
    protected void look(Context context) throws ReflectiveOperationException {
      try {
        note("library", Class.forName("Caller").getMethod("call").invoke(null));
      } catch (InvocationTargetException e) {
        throw (Error) e.getCause();
      }
    }
  }
}
