// The application that HTTP mode posts to.
import { run, serve } from "./jobs.js";

serve((request, response) => {
  const chunks = [];
  request.on("data", (chunk) => chunks.push(chunk));
  request.on("end", async () => {
    const succeeded = await run(Buffer.concat(chunks), Number(request.headers["x-aws-sqsd-receive-count"]));
    response.statusCode = succeeded ? 200 : 500;
    response.end();
  });
});
