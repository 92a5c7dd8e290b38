/** Creates the same table on each of two servers of its own. See test_subprocess.py. */
public class Subprocess {
  public static void main(String[] arguments) throws Exception {
    try (var first = Freshet.start(); var second = Freshet.start()) {
      for (var freshet : new Freshet[] {first, second}) {
        try (var db = freshet.client()) {
          Journey.create(db);
          System.out.println("created " + db.listTables().tableNames().get(0) + " at " + freshet.endpoint());
        }
      }
    }
  }
}
