# The application in e2e/laravel, built on an image that has the AWS SDK for PHP, with a warm opcode cache.
ARG APPLICATION_IMAGE
FROM ${APPLICATION_IMAGE}
ENV PHP_INI_SCAN_DIR=:/var/task/ini
# The one poll fails, having loaded all that a worker needs.
RUN mkdir ini storage/opcache \
 && printf 'opcache.enable_cli=1\nopcache.file_cache=/var/task/storage/opcache\nopcache.file_update_protection=0\n' >ini/opcache.ini \
 && AWS_ACCESS_KEY_ID=test AWS_SECRET_ACCESS_KEY=test AWS_EC2_METADATA_DISABLED=true AWS_ENDPOINT_URL_SQS=http://127.0.0.1:9 \
    php artisan queue:work sqs --queue=http://127.0.0.1:9/000000000000/none --once --sleep=0
