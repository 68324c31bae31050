package ledger;

class FirstContractTest implements Contract {}
