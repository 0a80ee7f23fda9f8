"""An Airflow DAG that runs a SyncJob for each day. Its workers need kubectl, and run-syncjob.sh beside this file."""

from datetime import datetime

from airflow.providers.standard.operators.bash import BashOperator
from airflow.sdk import DAG

with DAG("orders", schedule="@daily", start_date=datetime(2026, 1, 1)):
    BashOperator(task_id="copy", bash_command="run-syncjob.sh", retries=3)
