package ledger;

class SecondContractTest implements Contract {}
