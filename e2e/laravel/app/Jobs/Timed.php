<?php

declare(strict_types=1);

namespace App\Jobs;

use Illuminate\Contracts\Queue\ShouldQueue;
use Illuminate\Queue\InteractsWithQueue;

/** The benchmarks' job. It logs its start and end as the HTTP example does. */
final class Timed implements ShouldQueue
{
    use InteractsWithQueue;

    public function __construct(public string $id, public int $millis)
    {
    }

    public function handle(): void
    {
        $this->log('start');
        // A signal to the worker cuts a sleep short.
        $end = microtime(true) + $this->millis / 1000;
        while (($left = $end - microtime(true)) > 0) {
            usleep((int) ($left * 1e6));
        }
        $this->log('end');
    }

    private function log(string $event): void
    {
        $line = ['event' => $event, 'id' => $this->id, 'attempt' => $this->attempts(), 'pod' => gethostname()];
        $line['time'] = (int) round(microtime(true) * 1000);
        file_put_contents(getenv('JOB_LOG'), json_encode($line) . "\n", FILE_APPEND);
    }
}
